/** Ranges of the source that the page marks: what is lit, what a pass changed, and what `#if` leaves out. */

import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

interface Span {
  from: number;
  to: number;
}

export interface Marks {
  extension: Extension;
  /** Replaces the marked ranges. Until the next time, they move with the text. */
  set: (view: EditorView, spans: readonly Span[]) => void;
}

export function defineMarks(className: string): Marks {
  const mark = Decoration.mark({ class: className });
  const replace = StateEffect.define<DecorationSet>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (marks, { effects, changes }) =>
      effects.find((effect) => effect.is(replace))?.value ?? marks.map(changes),
    provide: (self) => EditorView.decorations.from(self),
  });
  return {
    extension: field,
    set(view, spans) {
      if (spans.length === 0 && view.state.field(field).size === 0) return;
      const ranges = spans
        .filter(({ from, to }) => from < to && to <= view.state.doc.length)
        .map(({ from, to }) => mark.range(from, to));
      view.dispatch({ effects: replace.of(Decoration.set(ranges, true)) });
    },
  };
}
