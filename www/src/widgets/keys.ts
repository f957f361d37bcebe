/** What the arrow keys mean in a list. */

/** Rows that Page Up and Page Down move by. */
const PAGE = 15;

/** The row that a key press moves to from `row`, in a list of `count`; `undefined` for other keys. */
export function rowAfterKey(event: KeyboardEvent, row: number, count: number): number | undefined {
  const moves: Partial<Record<string, number>> = {
    ArrowDown: row + 1,
    ArrowUp: row - 1,
    PageDown: row + PAGE,
    PageUp: row - PAGE,
    Home: 0,
    End: count - 1,
  };
  const next = moves[event.key];
  if (next === undefined || count === 0 || event.altKey || event.shiftKey) return undefined;
  event.preventDefault();
  return Math.max(0, Math.min(count - 1, next));
}

/** Moves among the tabs of a tab list with the left and right arrows, choosing the one that gets the focus. */
export function stepThroughTabs(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
  const step = event.key === "ArrowRight" ? 1 : event.key === "ArrowLeft" ? -1 : 0;
  const tabs = [...event.currentTarget.querySelectorAll<HTMLElement>("[role=tab]:enabled")];
  const current = tabs.findIndex((tab) => tab === event.target);
  if (step === 0 || current < 0) return;
  event.preventDefault();
  const next = tabs.at((current + step) % tabs.length);
  next?.focus();
  next?.click();
}
