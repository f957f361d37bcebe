/** The editor's help with typing and reading. It is fetched when the mouse or the keyboard first comes to the editor. */

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { Prec } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { applyFix, goTo } from "../editor/editor";
import { notify } from "../state/notices";
import { problems } from "../state/results";
import { activeIndex } from "../state/workspace";
import { ask } from "./client";
import { completion } from "./completion";
import { hover } from "./hover";
import { theme } from "./theme";

const TOPIC = "assist";

function goToDefinition(view: EditorView, offset = view.state.selection.main.head): boolean {
  const { doc } = view.state;
  void ask("definition", offset).then((definition) => {
    if (view.state.doc !== doc) return;
    if (definition) goTo(definition);
    else notify({ topic: TOPIC, text: "This has no definition in your files" });
  });
  return true;
}

/** Takes the fix of the problem on the caret's line that is nearest to the caret. */
function fixAtCaret({ state }: EditorView): boolean {
  const { head } = state.selection.main;
  const line = state.doc.lineAt(head);
  const offered = problems.value.flatMap(({ range, fix }) =>
    fix && range?.file === activeIndex.value && range.from <= line.to && line.from <= range.to
      ? { fix, distance: Math.max(0, range.from - head, head - range.to) }
      : [],
  );
  const [nearest] = offered.sort((one, other) => one.distance - other.distance);
  if (nearest) applyFix(nearest.fix);
  else notify({ topic: TOPIC, text: "There is no fix on this line" });
  return true;
}

const clicks = EditorView.domEventHandlers({
  mousedown(event, view) {
    const offset = (event.ctrlKey || event.metaKey) && event.button === 0 ? view.posAtCoords(event) : null;
    return offset !== null && goToDefinition(view, offset);
  },
});

export const assist = Prec.high([
  completion,
  hover,
  closeBrackets(),
  clicks,
  keymap.of([...closeBracketsKeymap, { key: "F12", run: goToDefinition }, { key: "Mod-.", run: fixAtCaret }]),
  theme,
]);
