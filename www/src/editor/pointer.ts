/** Turns the mouse and the caret in the editor into source ranges for the other panes. */

import { syntaxTree } from "@codemirror/language";
import type { EditorState, Extension } from "@codemirror/state";
import { EditorView, hoverTooltip, type Tooltip } from "@codemirror/view";
import type { SourceRange } from "../generated/compiler";
import { isSameRange } from "../listing/Listing";
import { valueLines } from "../panes/Values";
import { output, tree } from "../state/listings";
import { point, select } from "../state/pointing";
import { isStale } from "../state/results";
import { hasValues, valuesOf } from "../state/values";
import { activeIndex } from "../state/workspace";

/** The range of the innermost node over the character at `offset`. Spaces and comments are in none. */
function nodeAt(state: EditorState, offset: number): SourceRange | undefined {
  if (offset < 0 || state.sliceDoc(offset, offset + 1).trim() === "") return undefined;
  if (syntaxTree(state).resolveInner(offset, 1).name.endsWith("comment")) return undefined;
  const character = { file: activeIndex.value, from: offset, to: offset + 1 };
  const node = tree.value?.listing.sourceAround(character);
  if (node && !isSameRange(node, tree.value?.listing.sourceAt(0))) return node;
  // Only the root holds what a pass has removed, but the diff may still show it.
  return isStale.value ? undefined : output.value?.listing.sourceAround(character);
}

function nodeUnder(event: MouseEvent, view: EditorView): SourceRange | undefined {
  const caret = view.posAtCoords(event);
  if (caret === null) return undefined;
  const offset = [caret, caret - 1].find((candidate) => {
    const box = candidate < 0 ? null : view.coordsForChar(candidate);
    return box && box.left <= event.clientX && event.clientX <= box.right;
  });
  return offset === undefined ? undefined : nodeAt(view.state, offset);
}

/** What is selected, or else the node that the caret touches. */
function selectedRange(state: EditorState): SourceRange | undefined {
  const { from, to, empty } = state.selection.main;
  // Selecting everything is the start of a copy or a paste, and no reason to scroll the other panes.
  if (to - from === state.doc.length) return undefined;
  if (!empty) return { file: activeIndex.value, from, to };
  const endsWord = from > 0 && /^\w(?!\w)/.test(state.sliceDoc(from - 1, from + 1));
  return endsWord ? nodeAt(state, from - 1) : (nodeAt(state, from) ?? nodeAt(state, from - 1));
}

/** What the expression under the mouse was at the chosen pixel. */
function valuesTooltip({ state }: EditorView, caret: number, side: number): Tooltip | null {
  const offset = side < 0 ? caret - 1 : caret;
  const observed = hasValues.value ? valuesOf(nodeAt(state, offset)) : undefined;
  if (!observed) return null;
  const { from, to } = state.wordAt(offset) ?? { from: offset, to: offset + 1 };
  const content = { className: "values", textContent: valueLines(observed) };
  return {
    pos: from,
    end: to,
    above: true,
    create: () => ({ dom: Object.assign(document.createElement("pre"), content) }),
  };
}

export const pointer: Extension = [
  hoverTooltip(valuesTooltip, { hoverTime: 80, hideOnChange: true }),
  EditorView.domEventObservers({
    mousemove(event, view) {
      if (event.buttons === 0) point(nodeUnder(event, view));
    },
    mouseleave: () => point(undefined),
    click(event, view) {
      // With these keys a click goes to a definition.
      if (event.ctrlKey || event.metaKey) return;
      const clicked = view.state.selection.main.empty ? nodeUnder(event, view) : undefined;
      select(clicked ?? selectedRange(view.state), "source");
    },
  }),
  EditorView.updateListener.of(({ docChanged, transactions, state }) => {
    const byKeyboard = transactions.some(
      (one) => one.isUserEvent("select") && !one.isUserEvent("select.pointer"),
    );
    if (byKeyboard && !docChanged) select(selectedRange(state), "source");
  }),
];
