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

/** `RangeSet.eq` would not do, as it looks only at widgets and replacements. */
function coverTheSame(one: DecorationSet, other: DecorationSet): boolean {
  if (one.size !== other.size) return false;
  const [own, its] = [one.iter(), other.iter()];
  while (own.value) {
    if (own.from !== its.from || own.to !== its.to) return false;
    own.next();
    its.next();
  }
  return true;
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
      const ranges = spans
        .filter(({ from, to }) => from < to && to <= view.state.doc.length)
        .map(({ from, to }) => mark.range(from, to));
      const marks = Decoration.set(ranges, true);
      // After most edits the marks have already moved to where they belong.
      if (!coverTheSame(view.state.field(field), marks)) view.dispatch({ effects: replace.of(marks) });
    },
  };
}
