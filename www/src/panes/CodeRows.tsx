/** A listing or a diff, coloured and linked to the source token by token. */

import type { ComponentChildren, JSX } from "preact";
import { useMemo } from "preact/hooks";
import { useFindable } from "../find/state";
import type { SourceRange } from "../generated/compiler";
import type { Observed } from "../generated/runner";
import { Explanation, namesInInstruction } from "../glossary";
import type { Code } from "../listing/Code";
import type { Lanes } from "../listing/Lanes";
import { litClass, type Piece, piecesOver } from "../listing/Listing";
import { colouredRuns, isAssembly, type Token } from "../listing/syntax";
import { isPointing, lit, point, select, type Selector } from "../state/pointing";
import { instructionValues } from "../state/values";
import { Memo } from "../widgets/Memo";
import { numberAt, type RowAttributes, VirtualList } from "../widgets/VirtualList";
import { Gutter, gutterWidth } from "./Gutter";
import { useCursor } from "./Pane";
import { ValueChip } from "./Values";

/** Characters that the padding around the margin and the text takes. */
const PADDING = 5;
/** Characters that let the longest row be scrolled out from under its value. */
const VALUE_ROOM = 28;
/** Characters for the pattern after an instruction of TGSI. */
const PATTERN_ROOM = 36;

interface CodeRowsProps {
  label: string;
  code: Code;
  /** Whether the code's map is about the text that is in the editor now. */
  isLinked: boolean;
  /** Which list this is, unless it is the output pane's. */
  selector?: Selector;
  /** What is drawn beside TGSI. */
  lanes?: Lanes;
}

export function CodeRows({ label, code, isLinked, selector = "output", lanes }: CodeRowsProps): JSX.Element {
  const { listing, rows, language } = code;
  const litRange = isLinked ? lit.value : undefined;
  const pieces = useMemo(() => (litRange ? listing.counterparts(litRange) : []), [listing, litRange]);
  const cursor = useCursor(selector, code, (range) => {
    const offset = isLinked ? code.leadingOffset(listing.counterparts(range)) : undefined;
    if (offset === undefined) return undefined;
    const row = rows.at(offset);
    return { row, column: offset - rows.start(row) };
  });

  /** Without a token, the row stands for what its last one is part of: the instruction or statement. */
  const sourceOf = (index: number | undefined, column?: number): SourceRange | undefined => {
    if (!isLinked || index === undefined) return undefined;
    const row = code.row(index);
    const sourceAt = (at: number | undefined): SourceRange | undefined =>
      at === undefined ? undefined : listing.sourceAt(row.start + at);
    return (
      sourceAt(column) ?? sourceAt(code.tokens(row).findLast(({ kind }) => kind && kind !== "comment")?.start)
    );
  };
  const moveTo = (row: number, column?: number): void => {
    cursor.value = { row, nearby: true };
    if (isLinked) select(sourceOf(row, column), selector);
  };
  useFindable(code, {
    count: rows.count,
    textOf: (row) => code.row(row).text,
    show(row) {
      moveTo(row);
      cursor.value = { row };
    },
  });
  const explain = (row: number): ComponentChildren =>
    isAssembly(language) && (
      <Explanation
        glossary={language}
        names={namesInInstruction(language, code.row(rows.line(row).firstRow).text)}
      />
    );
  const values =
    isLinked && selector === "output" && language === "spirv" ? instructionValues.value : undefined;
  const observedAt = (row: number): Observed | undefined =>
    values?.size ? values.get(code.lineAt(row)) : undefined;
  const liveSource = (event: Event): SourceRange | undefined =>
    isLinked ? lanes?.chart.ranges[numberAt(event, "range") ?? -1]?.source : undefined;
  const extraColumns = lanes ? gutterWidth(lanes) + PATTERN_ROOM : values?.size ? VALUE_ROOM : 0;
  const pointedAt = isPointing.value ? code.leadingOffset(pieces) : undefined;
  const marginWidth = code.isDiff ? 1 : String(rows.count).length;

  return (
    <div
      class="fill"
      style={{ "--margin": `${marginWidth}ch` }}
      onMouseMove={(event) =>
        point(liveSource(event) ?? sourceOf(numberAt(event, "row"), numberAt(event, "column")))
      }
      onMouseLeave={() => point(undefined)}
      onClick={(event) => {
        const row = numberAt(event, "row");
        if (liveSource(event)) select(liveSource(event), selector);
        else if (row !== undefined) moveTo(row, numberAt(event, "column"));
      }}
    >
      <VirtualList
        label={label}
        role="listbox"
        class={`code ${language}`}
        count={rows.count}
        columns={rows.columns + marginWidth + PADDING + extraColumns}
        cursor={cursor.value}
        glimpse={pointedAt === undefined ? undefined : rows.at(pointedAt)}
        explain={isAssembly(language) ? explain : undefined}
        onMove={moveTo}
      >
        {(visible) => {
          const first = visible[0]?.["data-row"] ?? 0;
          const inView = piecesOver(pieces, rows.start(first), rows.start(first + visible.length));
          const lineOf = (row: number): number => rows.line(Math.min(row, rows.count - 1)).number - 1;
          const bars = lanes?.over(lineOf(first), lineOf(first + visible.length)) ?? [];
          return visible.map((attributes) => {
            const [row, line] = [attributes["data-row"], lineOf(attributes["data-row"])];
            const chart = lanes && {
              gutter: <Gutter lanes={lanes} bars={bars} line={line} lit={litRange} />,
              pattern: lanes.chart.patterns[line],
            };
            return renderRow(code, attributes, inView, observedAt(row), chart);
          });
        }}
      </VirtualList>
    </div>
  );
}

function renderRow(
  code: Code,
  { key, ...attributes }: RowAttributes,
  inView: readonly Piece[],
  observed: Observed | undefined,
  chart: { gutter: JSX.Element; pattern: string | undefined } | undefined,
): JSX.Element {
  const row = code.row(attributes["data-row"]);
  const { margin, change = "", start, text } = row;
  const pieces = piecesOver(inView, start, start + text.length);
  // An instruction lights up as a row, and GLSL by the token.
  const isByRow = isAssembly(code.language);
  const litColumns = pieces.map((piece) => [piece.start - start, piece.end - start, piece.exact]).join();
  const renderToken = ({ start: column, text, kind }: Token): ComponentChildren => {
    const isIndent = column === 0 && !kind;
    if (isByRow || isIndent) return kind ? <span class={kind}>{text}</span> : text;
    const over = piecesOver(pieces, start + column, start + column + text.length);
    return (
      <span class={`${kind ?? ""} ${litClass(over)}`} data-column={column}>
        {text}
      </span>
    );
  };
  return (
    <Memo
      key={key}
      inputs={[
        attributes["data-row"],
        attributes["aria-selected"],
        margin,
        change,
        text,
        row.startsInComment,
        litColumns,
        observed,
        chart,
        code.language,
      ]}
    >
      {() => (
        <div
          {...attributes}
          class={`row ${change} ${isByRow ? litClass(pieces) : ""}`}
          role="option"
          aria-label={text.trim() ? undefined : change === "gap" ? "Unchanged lines" : "Empty line"}
        >
          <span class="margin" data-text={margin} />
          {chart?.gutter}
          {(isByRow ? colouredRuns(code.tokens(row)) : code.tokens(row)).map(renderToken)}
          {chart?.pattern && <span class="pattern" data-text={chart.pattern} />}
          {observed && <ValueChip observed={observed} />}
        </div>
      )}
    </Memo>
  );
}
