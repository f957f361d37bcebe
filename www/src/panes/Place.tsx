/** A source range as people name it: file, line and column. */

import type { JSX } from "preact";
import type { File, Program, SourceRange } from "../generated/compiler";
import { Rows } from "../listing/Rows";

const lines = new WeakMap<File, Rows>();

interface PlaceProps {
  range: SourceRange;
  program: Program;
  lineOnly?: boolean;
}

export function Place({ range, program, lineOnly }: PlaceProps): JSX.Element | null {
  const file = program.files[range.file];
  if (!file) return null;
  // The extra break gives a row to the place after the text's last one.
  const rows = lines.get(file) ?? new Rows(`${file.text}\n`);
  lines.set(file, rows);
  const row = rows.at(range.from);
  const column = range.from - rows.start(row);
  return <span class="place">{lineOnly ? row + 1 : `${file.name}:${row + 1}:${column + 1}`}</span>;
}
