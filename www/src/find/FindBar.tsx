/** The search field of a pane. The browser's own search would miss the rows that are out of view. */

import { signal, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { IconButton } from "../widgets/Icon";
import { mark, patternFor, rangesOf } from "./matches";
import { type Findable, findable, finding } from "./state";

/** It outlasts the bar, so that one word can be followed from pane to pane. */
const query = signal("");

function rowsWith(text: string, { count, textOf }: Findable): number[] {
  const pattern = patternFor(text);
  return Array.from({ length: count }, (_, row) => row).filter((row) => textOf(row).search(pattern) >= 0);
}

export function FindBar({ label }: { label: string }): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  const cameFrom = useRef(document.activeElement);
  const body = (): Element | null | undefined => field.current?.closest(".pane")?.querySelector(".pane-body");
  const [text, list] = [query.value, findable.value];
  /** Each new object goes to its match. */
  const chosen = useSignal({ index: 0 });
  const shown = useSignal<Range[]>([]);
  const rows = useMemo(() => list && (text ? rowsWith(text, list) : []), [text, list]);
  const ranges = shown.value;
  const count = (rows ?? ranges).length;
  const index = Math.min(chosen.value.index, count - 1);

  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, [finding.value]);
  useLayoutEffect(() => {
    const root = body();
    if (!root) return undefined;
    const look = (): void => void (shown.value = text ? rangesOf(text, root) : []);
    const observer = new MutationObserver(look);
    observer.observe(root, {
      subtree: true,
      childList: true,
      characterData: true,
      attributeFilter: ["aria-selected"],
    });
    look();
    return () => observer.disconnect();
  }, [text]);
  useLayoutEffect(() => {
    const isCurrent = ({ startContainer }: Range, at: number): boolean =>
      rows ? !!startContainer.parentElement?.closest("[aria-selected=true]") : at === index;
    mark(ranges, ranges.filter(isCurrent));
    return () => mark([], []);
  });
  useLayoutEffect(() => {
    const row = rows?.[index];
    if (row !== undefined) list?.show(row);
    else shown.peek()[Math.max(0, index)]?.startContainer.parentElement?.scrollIntoView({ block: "nearest" });
  }, [chosen.value]);

  const step = (by: number): void => {
    if (count > 0) chosen.value = { index: (index + by + count) % count };
  };
  const close = (): void => {
    const next = body()?.querySelector(".rows") ?? cameFrom.current;
    finding.value = undefined;
    if (next instanceof HTMLElement) next.focus();
  };
  return (
    <div
      class="find-bar"
      role="search"
      aria-label={label}
      onKeyDown={({ key }) => key === "Escape" && close()}
    >
      <input
        ref={field}
        class="field"
        aria-label="Find"
        placeholder="Find"
        spellcheck={false}
        value={text}
        onInput={({ currentTarget }) => {
          query.value = currentTarget.value;
          chosen.value = { index: 0 };
        }}
        onKeyDown={({ key, shiftKey }) => key === "Enter" && step(shiftKey ? -1 : 1)}
      />
      <span class="hint" aria-live="polite">
        {text && (count > 0 ? `${index + 1} of ${count.toLocaleString("en")}` : "None")}
      </span>
      <IconButton icon="up" label="Previous match" disabled={count === 0} onClick={() => step(-1)} />
      <IconButton icon="down" label="Next match" disabled={count === 0} onClick={() => step(1)} />
      <IconButton icon="close" label="Close the search" onClick={close} />
    </div>
  );
}
