/** A list of rows of any height, which grows as it is scrolled, so that thousands cost no more than a page. */

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";

const BATCH = 30;

interface LongListProps {
  count: number;
  children: (row: number) => JSX.Element | undefined;
}

export function LongList({ count, children }: LongListProps): JSX.Element {
  const made = useSignal(BATCH);
  const end = useRef<HTMLLIElement>(null);
  const hasMore = made.value < count;
  useEffect(() => {
    if (!end.current) return undefined;
    const observer = new IntersectionObserver((entries) => {
      if (entries.some((entry) => entry.isIntersecting)) made.value += BATCH;
    });
    observer.observe(end.current);
    return () => observer.disconnect();
  }, [made.value, hasMore]);

  return (
    <ul class="long-list">
      {Array.from({ length: Math.min(count, made.value) }, (_, row) => (
        <li>{children(row)}</li>
      ))}
      {hasMore && (
        <li ref={end} class="hint">
          {count - made.value} more…
        </li>
      )}
    </ul>
  );
}
