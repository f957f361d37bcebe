/** The lesson that is open. Its place is in the address, so a teacher can link to it and Back turns its pages. */

import { signal } from "@preact/signals";
import { advanceTo, adopt } from "../state/autosave";
import { isDraft, newDraft } from "../state/drafts";
import { fetchText } from "../state/examples";
import { dismiss, messageOf, warn } from "../state/notices";
import type { Lesson, Scene } from "./format";

export interface Listed {
  name: string;
  title: string;
}

export interface Reading {
  /** Missing for a lesson that was opened from a file. */
  name?: string;
  lesson: Lesson;
  part: number;
}

export const reading = signal<Reading | undefined>(undefined);

export async function listLessons(): Promise<Listed[]> {
  return JSON.parse(await fetchText("lessons/index.json")) as Listed[];
}

async function parse(markdown: string): Promise<Lesson> {
  return (await import("./format")).readLesson(markdown);
}

async function fetchLesson(name: string): Promise<Lesson> {
  return parse(await fetchText(`lessons/${encodeURIComponent(name)}.md`));
}

function refuse(error: unknown): void {
  warn("lesson", `The lesson cannot be opened: ${messageOf(error)}.`);
}

export function openLesson(name: string): void {
  fetchLesson(name)
    .then((lesson) => turnTo({ name, lesson, part: 0 }))
    .catch(refuse);
}

export function openLessonText(markdown: string): void {
  parse(markdown)
    .then((lesson) => turnTo({ lesson, part: 0 }))
    .catch(refuse);
}

/** Shows a part, or with `undefined` ends the lesson and keeps the work. */
export function turnTo(next: Reading | undefined): void {
  const scene = next?.lesson.parts[next.part]?.scene;
  if (scene) show(scene);
  reading.value = next;
  const address = new URL(location.href);
  ["lesson", "part"].forEach((key) => address.searchParams.delete(key));
  if (next?.name) address.searchParams.set("lesson", next.name);
  if (next?.name && next.part > 0) address.searchParams.set("part", String(next.part + 1));
  history.replaceState(history.state, "", address);
}

/** The reader's own work stays a draft, and one step back. */
export function show(scene: Scene): void {
  // That notice's Undo is one step back, which is no longer where it was.
  dismiss("opened");
  advanceTo(draftOf(scene));
}

function draftOf(scene: Scene): ReturnType<typeof newDraft> {
  return newDraft({ ...scene, origin: "example", editedAt: 0 });
}

/** Opens the lesson that the address names. Returns whether that gave the page its work. */
export async function followLessonAddress(): Promise<boolean> {
  const query = new URLSearchParams(location.search);
  const name = query.get("lesson");
  if (!name) {
    reading.value = undefined;
    return false;
  }
  try {
    const lesson = reading.value?.name === name ? reading.value.lesson : await fetchLesson(name);
    const part = lesson.parts[Number(query.get("part")) - 1] ?? lesson.parts[0];
    if (!part) return false;
    reading.value = { name, lesson, part: lesson.parts.indexOf(part) };
    adopt(isDraft(history.state) ? history.state : draftOf(part.scene));
    return true;
  } catch (error) {
    refuse(error);
    return false;
  }
}
