/** The visitor's drafts in this browser. Each has a key of its own, so that tabs never write over each other. */

import * as storage from "./storage";
import type { Work } from "./workspace";

const KEY = "draft.";
/** Past this many, the oldest go. */
const KEPT = 40;

export interface Draft {
  id: string;
  work: Work;
}

export function newDraft(work: Work): Draft {
  return { id: `${Date.now().toString(36)}-${Math.random().toString(36).slice(2)}`, work };
}

export function isDraft(value: unknown): value is Draft {
  const draft = value as { id?: unknown; work?: { program?: { files?: unknown } } } | null | undefined;
  return typeof draft?.id === "string" && Array.isArray(draft.work?.program?.files);
}

/** Newest first. */
export function storedDrafts(): Draft[] {
  const drafts = storage.keysStartingWith(KEY).map(storage.read).filter(isDraft);
  return drafts.sort((one, other) => other.work.editedAt - one.work.editedAt);
}

export function storedDraft(id: string): Draft | undefined {
  const stored = storage.read(KEY + id);
  return isDraft(stored) ? stored : undefined;
}

/** Returns whether the browser took it. */
export function storeDraft(draft: Draft): boolean {
  if (!storage.write(KEY + draft.id, draft)) return false;
  if (storage.keysStartingWith(KEY).length > KEPT) {
    for (const { id } of storedDrafts().slice(KEPT)) storage.remove(KEY + id);
  }
  return true;
}
