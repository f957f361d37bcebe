/** The one editor, which shows the active file and writes its edits to the workspace. */

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { nextDiagnostic } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
  tooltips,
  type ViewUpdate,
} from "@codemirror/view";
import { effect } from "@preact/signals";
import type { File } from "../generated/compiler";
import { replaceActiveText } from "../state/files";
import { activeFile, activeIndex, changeActiveFile, files, generation } from "../state/workspace";
import { languageFor } from "./language";
import { theme } from "./theme";

/** A file's editor state and scroll position while another file is shown, so that each has its own undo. */
interface Parked {
  state: EditorState;
  scroll: ReturnType<EditorView["scrollSnapshot"]>;
}

/** The spaces and line breaks that a selection of everything by hand may have missed. */
const MOST_BLANKS = 80;

const languageSlot = new Compartment();

const basics: Extension = [
  lineNumbers(),
  highlightActiveLineGutter(),
  highlightSpecialChars(),
  history(),
  indentOnInput(),
  indentUnit.of("    "),
  bracketMatching(),
  // The pane cuts off whatever sticks out of it.
  tooltips({ tooltipSpace: ({ dom }) => dom.getBoundingClientRect() }),
  search({ top: true }),
  placeholder("Paste a shader, or drop its files here"),
  keymap.of([...defaultKeymap, ...searchKeymap, ...historyKeymap, indentWithTab]),
  keymap.of([{ key: "F8", run: nextDiagnostic }]),
  EditorView.contentAttributes.of({
    "aria-label": "Source. Press Escape and then Tab to leave.",
    tabindex: "0",
  }),
  languageSlot.of([]),
  theme,
];

/** Calls `onNewState` when the editor has turned to another file, whose marks are not yet there. */
export function createEditor(host: HTMLElement, features: Extension, onNewState: () => void): EditorView {
  // In a shadow root the editor's styles are constructed sheets, which the content security policy allows.
  const root = host.attachShadow({ mode: "open" });
  const view = new EditorView({ root, parent: root });
  const parked = new WeakMap<File, Parked>();
  let shown = { file: undefined as File | undefined, index: -1, generation: -1 };

  const writeBack = (update: ViewUpdate): void => {
    if (!update.docChanged) return;
    const text = update.state.doc.toString();
    shown.file = { ...activeFile.value, text };
    if (replacesAll(update)) replaceActiveText(text);
    else changeActiveFile({ text });
  };
  const extensions = [basics, features, EditorView.updateListener.of(writeBack)];

  effect(() => {
    const before = shown;
    const file = activeFile.value;
    shown = { file, index: activeIndex.value, generation: generation.value };
    if (
      before.index === shown.index &&
      before.generation === shown.generation &&
      before.file?.text === file.text
    ) {
      return;
    }
    if (before.file && files.peek().includes(before.file)) {
      parked.set(before.file, { state: view.state, scroll: view.scrollSnapshot() });
    }
    const known = parked.get(file);
    view.setState(known?.state ?? EditorState.create({ doc: file.text, extensions }));
    view.dispatch({ effects: known?.scroll ?? EditorView.scrollIntoView(0, { y: "end" }) });
    onNewState();
  });
  effect(() => {
    const [language] = [languageFor(activeFile.value.name), generation.value];
    // A paste can rename the file while the editor is in the middle of an update.
    queueMicrotask(() => {
      if (languageSlot.get(view.state) !== language)
        view.dispatch({ effects: languageSlot.reconfigure(language) });
    });
  });
  return view;
}

/** Whether nothing of the old text is left, and more than a keystroke came in its place. */
function replacesAll({ changes, startState, state }: ViewUpdate): boolean {
  let keepsText = false as boolean;
  changes.iterGaps((from, _, length) => {
    keepsText ||= length > MOST_BLANKS || startState.sliceDoc(from, from + length).trim() !== "";
  });
  return !keepsText && state.doc.length > 2;
}
