/** Shows what the compiler knows of the word under the mouse, or at the caret. */

import type { Extension } from "@codemirror/state";
import {
  activateHover,
  closeHoverTooltips,
  type EditorView,
  hoverTooltip,
  keymap,
  type Tooltip,
} from "@codemirror/view";
import { type JSX, render } from "preact";
import { goTo } from "../editor/editor";
import type { Hover } from "../generated/assist";
import { GLOSSARIES } from "../glossary/terms";
import { isSameRange } from "../listing/Listing";
import { SYNTAXES, tokenAt } from "../listing/syntax";
import { counted, Prose } from "../widgets/text";
import { ask } from "./client";

/** Milliseconds for which the mouse must rest. Pointing lights the other panes at once, and needs no card. */
const REST = 450;

function Glsl({ text }: { text: string }): JSX.Element {
  const tokens = [];
  for (let start = 0; start < text.length;) {
    const token = tokenAt(SYNTAXES.glsl, text, start);
    tokens.push(<span style={token.kind && { color: `var(--${token.kind})` }}>{token.text}</span>);
    start += token.text.length;
  }
  return <pre>{tokens}</pre>;
}

function Card({ hover, close }: { hover: Hover; close: () => void }): JSX.Element {
  const { range, code, comment, expansion, facts, builtin = "", overloads, definition } = hover;
  const summary = GLOSSARIES.builtins.get(builtin);
  return (
    <>
      <Glsl text={code} />
      {comment && <p class="comment">{comment}</p>}
      {expansion && [<p>Here it becomes</p>, <Glsl text={expansion} />]}
      {[summary, ...facts].map(
        (text) =>
          text && (
            <p>
              <Prose text={text} />
            </p>
          ),
      )}
      {overloads.length > 0 && [
        <p>{counted(overloads.length, "other overload")}</p>,
        <div class="overloads" tabIndex={0}>
          <Glsl text={overloads.join("\n")} />
        </div>,
      ]}
      {definition && !isSameRange(definition, range) && (
        <button
          onClick={() => {
            close();
            goTo(definition);
          }}
        >
          Go to the definition (F12)
        </button>
      )}
    </>
  );
}

async function cardAt(view: EditorView, caret: number, side: number): Promise<Tooltip | null> {
  const { doc } = view.state;
  const hover = await ask("hover", Math.max(0, side < 0 ? caret - 1 : caret));
  if (!hover || view.state.doc !== doc) return null;
  const close = (): void => view.dispatch({ effects: closeHoverTooltips });
  return {
    pos: hover.range.from,
    end: hover.range.to,
    above: true,
    create() {
      const dom = Object.assign(document.createElement("div"), { className: "hover", ariaLive: "polite" });
      render(<Card hover={hover} close={close} />, dom);
      return { dom, destroy: () => render(null, dom) };
    },
  };
}

function showAtCaret(view: EditorView): boolean {
  const { head } = view.state.selection.main;
  const endsWord = view.state.wordAt(head)?.to === head;
  activateHover(view, head, endsWord ? -1 : 1, {
    until: ({ selection, docChanged }) => !!selection || docChanged,
  });
  return true;
}

function hide(view: EditorView): boolean {
  view.dispatch({ effects: closeHoverTooltips });
  // Escape goes on to its other meanings, such as letting Tab leave the editor.
  return false;
}

export const hover: Extension = [
  hoverTooltip(cardAt, { hoverTime: REST, hideOnChange: true }),
  keymap.of([
    { key: "Mod-i", run: showAtCaret },
    { key: "Escape", run: hide },
  ]),
];
