/** Gives the compiler's problems their files' names, lines and columns. */

import type { File, Problem as Found, SourceRange } from "../src/generated/compiler.js";
import type { Place, Problem, Result } from "./types.js";

export function resultOf(found: Found[], files: File[]): Result {
  const starts = new Map<number, number[]>();
  const placeOf = ({ file, from, to }: SourceRange): Place => {
    const { name = "", text = "" } = files[file] ?? {};
    const lines = starts.get(file) ?? lineStarts(text);
    starts.set(file, lines);
    const index = lines.findLastIndex((start) => start <= from);
    return { file: name, line: index + 1, column: from - (lines[index] ?? 0) + 1, from, to };
  };
  const problems = found.map(({ severity, message, range, notes, fix }): Problem => ({
    severity,
    message,
    place: range && placeOf(range),
    notes: notes.map((note) => ({ message: note.message, place: note.range && placeOf(note.range) })),
    fix: fix && { title: fix.title, place: placeOf(fix.range), replacement: fix.replacement },
  }));
  const ok = problems.every(({ severity }) => severity !== "error");
  return { ok, problems, log: problems.map(logLine).join("") };
}

function lineStarts(text: string): number[] {
  return [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (found) => found.index + found[0].length)];
}

function logLine({ place, severity, message }: Problem): string {
  return `${place ? `${place.file}:${place.line}:${place.column}: ` : ""}${severity}: ${message}\n`;
}
