/** Offers the compiler's suggestions for the word that is being typed. */

import {
  acceptCompletion,
  autocompletion,
  closeCompletion,
  type Completion,
  type CompletionContext,
  completionKeymap,
  type CompletionResult,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";
import { render } from "preact";
import type { Suggestion } from "../generated/assist";
import { GLOSSARIES } from "../glossary/terms";
import { Prose } from "../widgets/text";
import { ask } from "./client";

function completionOf({ label, kind, detail, isUsers }: Suggestion, index: number): Completion {
  const summary = kind === "function" && !isUsers ? GLOSSARIES.builtins.get(label) : undefined;
  const info = (): Node => {
    const element = document.createElement("div");
    render(<Prose text={summary ?? ""} />, element);
    return element;
  };
  // Among equally good matches the compiler's order holds, which is the nearest first.
  const sortText = String(index).padStart(6, "0");
  return { label, type: kind, detail, boost: isUsers ? 20 : 0, sortText, info: summary && info };
}

async function suggest(context: CompletionContext): Promise<CompletionResult | null> {
  const { state, pos, explicit } = context;
  const { from = pos, text = "" } = context.matchBefore(/\w+/) ?? {};
  const startsMember = context.matchBefore(/(?:\b[a-z_]\w*|[)\]])\.|^\s*#/i) !== null;
  const isWorthAsking = /^[a-z_]/i.test(text) || (!text && (explicit || startsMember));
  if (!isWorthAsking || syntaxTree(state).resolveInner(pos, -1).name.endsWith("comment")) return null;
  const suggestions = (await ask("complete", pos)) ?? [];
  // An empty answer holds for the rest of the word too, so it is not asked for again at each letter.
  return { from, options: suggestions.map(completionOf), validFor: /^\w*$/ };
}

/** After a word that is already whole, such as `else`, Enter is meant to start a new line. */
function closeIfWhole(view: EditorView): boolean {
  const word = view.state.wordAt(view.state.selection.main.head);
  if (word && selectedCompletion(view.state)?.label === view.state.sliceDoc(word.from, word.to))
    closeCompletion(view);
  return false;
}

export const completion: Extension = [
  autocompletion({ override: [suggest], maxRenderedOptions: 40, defaultKeymap: false }),
  keymap.of([
    { key: "Enter", run: closeIfWhole },
    ...completionKeymap,
    { key: "Tab", run: acceptCompletion },
  ]),
];
