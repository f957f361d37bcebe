/** Short messages in the corner of the page. */

import { signal } from "@preact/signals";

/** In milliseconds. */
const LIFE = 2_500;
const LIFE_WITH_ACTION = 12_000;

export interface Notice {
  /** A notice replaces the one of the same topic. */
  topic: string;
  text: string;
  /** A warning stays until it is dismissed. */
  isWarning?: boolean;
  /** Whether it stays although it is no warning. */
  stays?: boolean;
  action?: { label: string; run: () => void };
}

export const notices = signal<readonly Notice[]>([]);

export function notify(notice: Notice): void {
  dismiss(notice.topic);
  notices.value = [...notices.peek(), notice];
  if (notice.isWarning || notice.stays) return;
  setTimeout(
    () => (notices.value = notices.value.filter((other) => other !== notice)),
    notice.action ? LIFE_WITH_ACTION : LIFE,
  );
}

export function warn(topic: string, text: string): void {
  notify({ topic, text, isWarning: true });
}

export function dismiss(topic: string): void {
  const rest = notices.peek().filter((notice) => notice.topic !== topic);
  if (rest.length < notices.peek().length) notices.value = rest;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
