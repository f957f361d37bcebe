/** A list of rows of any height, which grows as it is scrolled, so that thousands cost no more than a page. */

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { useIsSearched } from "../find/state";

const BATCH = 30;
/** The rows that are made at once for a search, which looks only at those that exist. */
const SEARCHED = 2_000;

interface LongListProps {
  count: number;
  children: (row: number) => JSX.Element | undefined;
}

export function LongList({ count, children }: LongListProps): JSX.Element {
  const scrolled = useSignal(BATCH);
  const made = Math.max(scrolled.value, useIsSearched() ? SEARCHED : 0);
  const end = useRef<HTMLLIElement>(null);
  const hasMore = made < count;
  useEffect(() => {
    if (!end.current) return undefined;
    const observer = new IntersectionObserver((entries) => {
      if (entries.some((entry) => entry.isIntersecting)) scrolled.value = made + BATCH;
    });
    observer.observe(end.current);
    return () => observer.disconnect();
  }, [made, hasMore]);

  return (
    <ul class="long-list">
      {Array.from({ length: Math.min(count, made) }, (_, row) => (
        <li>{children(row)}</li>
      ))}
      {hasMore && (
        <li ref={end} class="hint">
          {count - made} more…
        </li>
      )}
    </ul>
  );
}
