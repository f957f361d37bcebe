/** What campaigns have found, in groups. Each group has a key of its own in storage, so that tabs keep each other's. */

import { signal } from "@preact/signals";
import type { Finding } from "../generated/hunt";
import { isEmbedded } from "../state/layout";
import * as storage from "../state/storage";

const KEY = "findings.";
const FORMAT = 1;
/** The smallest so many of a group are kept. */
const KEPT = 3;
/** The characters that all groups may take in storage, which they share with the drafts. */
const ROOM = 1_000_000;
/** The group of wrong results that have nothing to be grouped by yet. */
const UNSORTED = "wrong result, not reduced";

export interface Kept extends Finding {
  isReduced: boolean;
  /** The GPU that was tested. */
  gpu?: string;
}

export interface Group {
  format: typeof FORMAT;
  name: string;
  findings: Kept[];
  /** Whether it will be gone after a reload. */
  isUnsaved?: boolean;
}

function isGroup(value: unknown): value is Group {
  const group = value as Partial<Group> | undefined;
  return group?.format === FORMAT && typeof group.name === "string" && Array.isArray(group.findings);
}

function stored(): Group[] {
  return isEmbedded ? [] : storage.keysStartingWith(KEY).sort().map(storage.read).filter(isGroup);
}

export const groups = signal<readonly Group[]>(stored());

export function groupOf({ group, signature, isReduced }: Kept): string {
  return signature ?? (isReduced ? group : UNSORTED);
}

/** Whether enough of its like are reduced already. */
export function isWellKnown({ signature }: Finding): boolean {
  const like = groups.value.find(({ name }) => name === signature)?.findings ?? [];
  return like.filter(({ isReduced }) => isReduced).length >= KEPT;
}

/** Keeps `finding` in place of an earlier one from the same program, unless its group has better ones. */
export function keep(finding: Kept): void {
  const others = (name: string): Kept[] =>
    groups.value
      .find((group) => group.name === name)
      ?.findings.filter((it) => it.origin !== finding.origin) ?? [];
  const name = groupOf(finding);
  if (name !== UNSORTED) setGroup(UNSORTED, others(UNSORTED));
  const ranked = [...others(name), finding].sort(
    (one, other) => Number(other.isReduced) - Number(one.isReduced) || one.lines - other.lines,
  );
  setGroup(name, ranked.slice(0, KEPT));
}

/** A group without findings is removed. */
export function setGroup(name: string, findings: Kept[]): void {
  const others = groups.value.filter((group) => group.name !== name);
  if (findings.length === 0) {
    if (!isEmbedded) storage.remove(KEY + name);
    groups.value = others;
    return;
  }
  const group: Group = { format: FORMAT, name, findings };
  const fits = JSON.stringify([group, others.filter(({ isUnsaved }) => !isUnsaved)]).length <= ROOM;
  const isUnsaved = isEmbedded || !fits || !storage.write(KEY + name, group);
  groups.value = [...others, { ...group, isUnsaved }].sort((one, other) => (one.name < other.name ? -1 : 1));
}
