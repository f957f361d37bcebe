/** A listing or a diff, coloured and linked to the source token by token. */

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { SourceRange } from "../generated/compiler";
import type { Code } from "../listing/Code";
import { litClass, type Piece, piecesOver } from "../listing/Listing";
import { isPointing, lit, point, select } from "../state/pointing";
import { numberAt, type RowAttributes, VirtualList } from "../widgets/VirtualList";
import { useCursor } from "./Pane";

/** Characters that the padding around the margin and the text takes. */
const PADDING = 5;

interface CodeRowsProps {
  label: string;
  code: Code;
  /** Whether the code's map is about the text that is in the editor now. */
  isLinked: boolean;
}

export function CodeRows({ label, code, isLinked }: CodeRowsProps): JSX.Element {
  const { listing, rows } = code;
  const litRange = isLinked ? lit.value : undefined;
  const pieces = useMemo(() => (litRange ? listing.counterparts(litRange) : []), [listing, litRange]);
  const cursor = useCursor("output", code, (range) => {
    const offset = isLinked ? code.leadingOffset(listing.counterparts(range)) : undefined;
    if (offset === undefined) return undefined;
    const row = rows.at(offset);
    return { row, column: offset - rows.start(row) };
  });

  /** Without a token, the row stands for what its last one is part of: the instruction or statement. */
  const sourceOf = (row: number | undefined, offset?: number): SourceRange | undefined => {
    if (!isLinked || row === undefined) return undefined;
    const last = code.row(row).tokens.findLast(({ kind }) => kind && kind !== "comment");
    return (
      (offset === undefined ? undefined : listing.sourceAt(offset)) ?? (last && listing.sourceAt(last.start))
    );
  };
  const moveTo = (row: number, offset?: number): void => {
    cursor.value = { row, nearby: true };
    if (isLinked) select(sourceOf(row, offset), "output");
  };
  const pointedAt = isPointing.value ? code.leadingOffset(pieces) : undefined;
  const marginWidth = code.isDiff ? 1 : String(rows.count).length;

  return (
    <div
      class="fill"
      style={{ "--margin": `${marginWidth}ch` }}
      onMouseMove={(event) => point(sourceOf(numberAt(event, "row"), numberAt(event, "offset")))}
      onMouseLeave={() => point(undefined)}
      onClick={(event) => {
        const row = numberAt(event, "row");
        if (row !== undefined) moveTo(row, numberAt(event, "offset"));
      }}
    >
      <VirtualList
        label={label}
        role="listbox"
        class={`code ${code.language}`}
        count={rows.count}
        columns={rows.columns + marginWidth + PADDING}
        cursor={cursor.value}
        glimpse={pointedAt === undefined ? undefined : rows.at(pointedAt)}
        onMove={moveTo}
      >
        {(visible) => {
          const first = visible[0]?.["data-row"] ?? 0;
          const inView = piecesOver(pieces, rows.start(first), rows.start(first + visible.length));
          return visible.map((attributes) => renderRow(code, attributes, inView));
        }}
      </VirtualList>
    </div>
  );
}

/** An instruction lights up as a row, and GLSL by the token. */
function renderRow(code: Code, attributes: RowAttributes, inView: readonly Piece[]): JSX.Element {
  const row = attributes["data-row"];
  const { margin, change = "", tokens } = code.row(row);
  const pieces = piecesOver(inView, code.rows.start(row), code.rows.start(row + 1) - 1);
  const isByRow = code.language === "spirv";
  return (
    <div {...attributes} class={`row ${change} ${isByRow ? litClass(pieces) : ""}`} role="option">
      <span class="margin" data-text={margin} />
      {tokens.map(({ start, text, kind = "" }, index) => {
        const isIndent = index === 0 && !kind;
        if (isByRow || isIndent) return kind ? <span class={kind}>{text}</span> : text;
        return (
          <span
            class={`${kind} ${litClass(piecesOver(pieces, start, start + text.length))}`}
            data-offset={start}
          >
            {text}
          </span>
        );
      })}
    </div>
  );
}
