/** Shows the compiler's findings in the editor, and lets the other panes act on it. */

import { type Diagnostic, diagnosticCount, setDiagnostics } from "@codemirror/lint";
import { openSearchPanel } from "@codemirror/search";
import { Compartment, type Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { computed, effect, signal } from "@preact/signals";
import { h, render } from "preact";
import type { Fix, Problem, SourceRange } from "../generated/compiler";
import { frontPane } from "../state/layout";
import { remarks } from "../state/listings";
import { lit, select, selection } from "../state/pointing";
import { isStale, latest } from "../state/results";
import { activeIndex, files } from "../state/workspace";
import { Prose } from "../widgets/text";
import { defineMarks } from "./marks";
import { pointer } from "./pointer";
import { createEditor } from "./view";

const litMarks = defineMarks("lit");
const remarkMarks = defineMarks("remarked");
const inactiveMarks = defineMarks("inactive");

/** Changes whenever the editor turns to another file, or to other work. */
const shownState = signal({ file: 0 });
/** The latest answer if it is about the present text. Offsets in any other may be off. */
const fresh = computed(() => {
  const isCurrent = latest.value?.program.files.every(({ text }, index) => text === files.value[index]?.text);
  return isCurrent ? latest.value : undefined;
});

/** It holds the help from `assist/`, once that has been fetched. */
const assistSlot = new Compartment();
const assist = signal<Extension | undefined>(undefined);

export const editorHost = Object.assign(document.createElement("div"), { className: "editor" });
const view = createEditor(
  editorHost,
  [pointer, assistSlot.of([]), litMarks.extension, remarkMarks.extension, inactiveMarks.extension],
  () => (shownState.value = { file: activeIndex.peek() }),
);

function loadAssist(): void {
  // After a failure the editor works without help, and the next time tries again.
  import("../assist").then(
    (loaded) => (assist.value = loaded.assist),
    () => undefined,
  );
}
editorHost.addEventListener("pointerenter", loadAssist);
editorHost.addEventListener("focusin", loadAssist);

effect(() => {
  // Each file has a state of its own.
  const [, wanted] = [shownState.value, assist.value];
  if (wanted && assistSlot.get(view.state) !== wanted)
    view.dispatch({ effects: assistSlot.reconfigure(wanted) });
});

function inShownFile(ranges: readonly (SourceRange | undefined)[]): SourceRange[] {
  const { file } = shownState.value;
  return ranges.filter((range): range is SourceRange => range?.file === file);
}

effect(() => {
  // The browser already shows a selection that was made here.
  const isOwn = lit.value === selection.value?.range && selection.value?.by === "source";
  litMarks.set(view, inShownFile([isOwn && !view.state.selection.main.empty ? undefined : lit.value]));
});

effect(() => {
  if (!fresh.value) return;
  const { summary, shader } = fresh.value;
  const { file } = shownState.value;
  const diagnostics = summary.problems.flatMap((problem) => diagnosticIn(file, problem) ?? []);
  if (diagnostics.length + diagnosticCount(view.state) > 0)
    view.dispatch(setDiagnostics(view.state, diagnostics));
  inactiveMarks.set(view, inShownFile(unpacked(shader?.inactive ?? [])));
  remarkMarks.set(view, inShownFile(isStale.value ? [] : (remarks.value?.listing.sources() ?? [])));
});

selection.subscribe((selected) => {
  if (selected?.range && selected.by !== "source") show(selected.range);
});

function unpacked(numbers: readonly number[]): SourceRange[] {
  return Array.from({ length: numbers.length / 3 }, (_, index) => {
    const [file = 0, from = 0, to = 0] = numbers.slice(3 * index, 3 * index + 3);
    return { file, from, to };
  });
}

function diagnosticIn(
  file: number,
  { range, severity, message, notes, fix }: Problem,
): Diagnostic | undefined {
  if (range?.file !== file) return undefined;
  const text = [message, ...notes.map((note) => note.message)].join("\n");
  return {
    from: range.from,
    to: range.to,
    severity,
    message: text,
    renderMessage() {
      const element = document.createElement("span");
      render(h(Prose, { text }), element);
      return element;
    },
    actions: fix && [{ name: `Fix: ${fix.title.replaceAll("`", "")}`, apply: () => applyFix(fix) }],
  };
}

/** Turns to the range's file and scrolls to its start, unless that is in view. */
function show({ file, from }: SourceRange): void {
  if (!files.peek()[file]) return;
  activeIndex.value = file;
  // Within a batch of changes, the editor turns to the file only when the batch ends.
  queueMicrotask(() => {
    const offset = Math.min(from, view.state.doc.length);
    const { scrollTop, clientHeight } = view.scrollDOM;
    const { top, bottom } = view.lineBlockAt(offset);
    const y = top >= scrollTop && bottom <= scrollTop + clientHeight ? "nearest" : "center";
    view.dispatch({ effects: EditorView.scrollIntoView(offset, { y, xMargin: 80 }) });
  });
}

export function findInSource(): void {
  openSearchPanel(view);
}

/** Goes to a range from the compiler's latest answer, unless the text has changed since. */
export function jumpTo(range: SourceRange): void {
  if (fresh.value) goTo(range);
}

/** Puts the caret at the range, ready for typing. */
export function goTo(range: SourceRange): void {
  frontPane.value = "source";
  select(range, "elsewhere");
  view.dispatch({ selection: { anchor: range.from } });
  view.focus();
}

/** Makes the fix as an edit of its own, which Undo takes back. */
export function applyFix(fix: Fix): void {
  if (!fresh.value?.summary.problems.some((problem) => problem.fix === fix)) return;
  const { range, replacement } = fix;
  jumpTo(range);
  view.dispatch({ changes: { from: range.from, to: range.to, insert: replacement }, userEvent: "fix" });
}
