/** The link between the panes. Whatever is pointed at or clicked becomes a source range, and each pane finds it. */

import { batch, computed, signal } from "@preact/signals";
import type { SourceRange } from "../generated/compiler";
import { isSameRange } from "../listing/Listing";

/** Where a selection was made. That pane has no need to scroll to it. */
export type Selector = "source" | "tree" | "output" | "compared" | "other" | "elsewhere";

interface Selection {
  /** Missing when what was clicked has no source. */
  range: SourceRange | undefined;
  by: Selector;
}

const pointed = signal<SourceRange | undefined>(undefined);
export const selection = signal<Selection | undefined>(undefined);

/** The range whose counterparts light up. */
export const lit = computed(() => pointed.value ?? selection.value?.range);

export const isPointing = computed(() => pointed.value !== undefined);

export function point(range: SourceRange | undefined): void {
  if (!isSameRange(range, pointed.peek())) pointed.value = range;
}

export function select(range: SourceRange | undefined, by: Selector): void {
  batch(() => {
    pointed.value = undefined;
    selection.value = { range, by };
  });
}

export function clearPointing(): void {
  batch(() => {
    pointed.value = undefined;
    selection.value = undefined;
  });
}

/** Event handlers that link an element to the source. */
export function pointsAt(range: SourceRange | undefined): {
  onMouseMove: () => void;
  onMouseLeave: () => void;
} {
  return { onMouseMove: () => point(range), onMouseLeave: () => point(undefined) };
}
