/**
 * Keeps the work in two places. The tab's history entry holds it for a reload and for Back, and works when storage
 * is blocked or full. Storage holds it for the next visit, once it has been edited.
 */

import { effect } from "@preact/signals";
import { type Draft, newDraft, storedDraft, storeDraft } from "./drafts";
import { isEmbedded } from "./layout";
import { dismiss, warn } from "./notices";
import { load, work } from "./workspace";

/** Milliseconds from a change to its save. Browsers refuse more frequent writes to the history. */
const DELAY = 400;
const UNSAVED = "unsaved";

/** The draft as it was opened or last stored. */
let current: Draft | undefined;
let timer: number | undefined;
let isUnsaved = false;

export function currentDraftId(): string | undefined {
  return current?.id;
}

/** Shows `draft`, which belongs to the history entry that the tab is at. */
export function adopt(draft: Draft): void {
  store();
  current = draft;
  load(draft.work);
}

/** Shows `draft` in a new history entry, so that Back returns to what was there. */
export function advanceTo(draft: Draft): void {
  save();
  history.pushState(null, "", addressWithoutLink());
  adopt(draft);
  save();
}

export function addressWithoutLink(): string {
  return location.pathname + location.search;
}

export function keepSaving(): void {
  effect(() => {
    if (work.value !== current?.work) timer ??= setTimeout(save, DELAY);
  });
  // Another tab may have written over this one's draft.
  addEventListener("storage", () => current && storedDraft(current.id) && store());
  document.addEventListener("visibilitychange", save);
  addEventListener("beforeunload", (event) => {
    save();
    if (isUnsaved) event.preventDefault();
  });
}

function save(): void {
  clearTimeout(timer);
  timer = undefined;
  store();
  if (!current) return;
  const draft: Draft = { id: current.id, work: work.value };
  // The link in the address stays true until the first edit, and after it is one step back.
  if (location.hash && draft.work.editedAt > 0) history.pushState(draft, "", addressWithoutLink());
  else history.replaceState(draft, "");
}

function store(): void {
  if (!current || isEmbedded || work.value.editedAt === 0) return;
  const storedAt = storedDraft(current.id)?.work.editedAt;
  if (storedAt === work.value.editedAt) return;
  // Another tab has gone on from this draft, so from here the two part ways.
  if (storedAt !== undefined && storedAt !== current.work.editedAt) current = newDraft(work.value);

  const draft = { id: current.id, work: work.value };
  if (storeDraft(draft)) {
    current = draft;
    isUnsaved = false;
    dismiss(UNSAVED);
  } else if (!isUnsaved) {
    isUnsaved = true;
    warn(
      UNSAVED,
      "This browser's storage is blocked or full, so your work lasts only as long as this tab. Share makes a link that keeps it.",
    );
  }
}
