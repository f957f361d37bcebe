/** A scrolling list of rows of one height, of which only those in view exist. */

import { type ReadonlySignal, useSignal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { rowAfterKey } from "./keys";

/** In pixels; `--row` in the style sheet is the same. */
const ROW_HEIGHT = 20;
/** The pixels that a list may take. Browsers cut off an element at two to four times this, so more rows scroll faster. */
const TALLEST = 8_000_000;
/** Rows made beyond each edge, so that a scroll shows no gap before the next frame. */
const OVERSCAN = 4;
/** Rows at the foot of the list that an explanation may cover. */
const EXPLANATION_ROWS = 5;

/** A wish to see a row. Each new object scrolls once. */
export interface Reveal {
  row: number;
  /** The character in it that matters, in a list whose width is known. */
  column?: number;
  /** Whether the user is moving within this list, which then scrolls as little as it can. */
  nearby?: boolean;
}

/** What every row's element must carry. */
export interface RowAttributes {
  key: number;
  id: string;
  "data-row": number;
  "aria-selected": boolean;
}

interface VirtualListProps {
  label: string;
  role: "tree" | "listbox";
  class: string;
  count: number;
  /** The row that the keyboard is on. */
  cursor: Reveal | undefined;
  /** A row that is shown at the edge of the list while it is out of view. */
  glimpse: number | undefined;
  /** The width of the widest row, in characters, where it is known. */
  columns?: number;
  /** Says what a row is. It is shown for the row under the mouse, or else for the one that the keyboard is on. */
  explain?: (row: number) => ComponentChildren;
  onMove: (row: number) => void;
  onKeyDown?: (event: KeyboardEvent) => void;
  /** Makes the rows that are in view. */
  children: (rows: RowAttributes[]) => ComponentChildren;
}

export function VirtualList(props: VirtualListProps): JSX.Element {
  const { count, cursor, glimpse } = props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const topRow = useSignal(0);
  const rowsInView = useSignal(0);
  const hovered = useSignal<number | undefined>(undefined);
  const hasKeyboard = useSignal(false);
  /** The pixels of scrolling from one row to the next. */
  const pitch = Math.min(ROW_HEIGHT, TALLEST / count);
  const followScroll = (): void => {
    topRow.value = Math.floor((scroller.current?.scrollTop ?? 0) / pitch);
  };

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      rowsInView.value = Math.ceil((entry?.contentRect.height ?? 0) / ROW_HEIGHT);
    });
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (!cursor || !scroller.current) return;
    scrollToRow(scroller.current, cursor, pitch);
    if (cursor.column !== undefined && props.columns)
      scrollAcross(scroller.current, cursor.column / props.columns);
    followScroll();
  }, [cursor]);
  useLayoutEffect(followScroll, [pitch]);

  const lastTop = Math.max(0, count - rowsInView.value);
  const top = Math.min(topRow.value, lastTop);
  const first = Math.max(0, top - OVERSCAN);
  const length = Math.min(count - first, rowsInView.value + 2 * OVERSCAN);
  const rows = Array.from({ length }, (_, index): RowAttributes => {
    const row = first + index;
    return { key: row, id: `${id}-${row}`, "data-row": row, "aria-selected": row === cursor?.row };
  });
  const isHidden =
    glimpse !== undefined && (glimpse < topRow.value || glimpse >= topRow.value + rowsInView.value);
  return (
    <div class="fill">
      <div
        ref={scroller}
        class={`rows ${props.class}`}
        role={props.role}
        tabIndex={0}
        aria-label={props.label}
        aria-activedescendant={rows.find((row) => row["aria-selected"])?.id}
        onScroll={followScroll}
        onMouseMove={(event) => (hovered.value = numberAt(event, "row"))}
        onMouseLeave={() => (hovered.value = undefined)}
        onFocus={({ currentTarget }) => (hasKeyboard.value = currentTarget.matches(":focus-visible"))}
        onBlur={() => (hasKeyboard.value = false)}
        onKeyDown={(event) => {
          hovered.value = undefined;
          hasKeyboard.value = event.key !== "Escape";
          const next = rowAfterKey(event, cursor?.row ?? topRow.value - 1, count);
          if (next === undefined) props.onKeyDown?.(event);
          else props.onMove(next);
        }}
      >
        <div
          class="rows-extent"
          role="presentation"
          style={{
            height: `${lastTop * pitch + (count - lastTop) * ROW_HEIGHT}px`,
            paddingTop: `${Math.max(0, top * pitch - (top - first) * ROW_HEIGHT)}px`,
            width: props.columns === undefined ? "" : `${props.columns}ch`,
          }}
        >
          {props.children(rows)}
        </div>
      </div>
      {props.explain && (
        <RowExplanation
          hovered={hovered}
          cursor={hasKeyboard.value ? cursor?.row : undefined}
          count={count}
          lowest={topRow.value + rowsInView.value - EXPLANATION_ROWS}
          explain={props.explain}
        />
      )}
      {isHidden && (
        <div
          class={`glimpse ${glimpse < topRow.value ? "above" : "below"} ${props.class}`}
          aria-hidden="true"
        >
          {props.children([
            { key: glimpse, id: `${id}-glimpse`, "data-row": glimpse, "aria-selected": false },
          ])}
        </div>
      )}
    </div>
  );
}

interface RowExplanationProps {
  /** Only this component reads it, so that moving the mouse does not draw the list again. */
  hovered: ReadonlySignal<number | undefined>;
  cursor: number | undefined;
  count: number;
  /** From this row on, the explanation goes to the top so as not to cover it. */
  lowest: number;
  explain: (row: number) => ComponentChildren;
}

function RowExplanation({ hovered, cursor, count, lowest, explain }: RowExplanationProps): JSX.Element {
  const row = hovered.value ?? cursor ?? count;
  return (
    <div class={row < count && row >= lowest ? "explanation above" : "explanation"} aria-live="polite">
      {row < count && explain(row)}
    </div>
  );
}

/** Brings the place at `share` of the list's width into view, with room for what follows it. */
function scrollAcross(scroller: HTMLElement, share: number): void {
  const { scrollLeft, scrollWidth, clientWidth } = scroller;
  const left = share * scrollWidth;
  if (left >= scrollLeft && left <= scrollLeft + clientWidth * 0.7) return;
  scroller.scrollLeft = left <= clientWidth * 0.7 ? 0 : left - clientWidth / 3;
}

function scrollToRow(scroller: HTMLElement, { row, nearby }: Reveal, pitch: number): void {
  const [top, inView] = [scroller.scrollTop / pitch, scroller.clientHeight / ROW_HEIGHT];
  const lowest = row + 2 - inView;
  if (top <= row && top >= lowest) return;
  scroller.scrollTop = pitch * (nearby ? Math.min(row, Math.max(top, lowest)) : row - inView / 3);
}

/** The number in the `data-NAME` attribute nearest to an event's target. */
export function numberAt(event: Event, name: string): number | undefined {
  const element = event.target instanceof Element ? event.target.closest(`[data-${name}]`) : null;
  return element ? Number(element.getAttribute(`data-${name}`)) : undefined;
}
