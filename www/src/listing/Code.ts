/** Shader text or a diff of it, cut into rows of coloured tokens. */

import type { Listing as Printed } from "../generated/compiler";
import { leadingOffset, Listing, type Piece } from "./Listing";
import { lastAtMost, Rows } from "./Rows";
import { isAssembly, type Language, SYNTAXES, type Token, tokenAt } from "./syntax";

/** Longer lines, as in minified or generated code, are wrapped. */
const LONGEST_ROW = 160;
/** A comment that a diff cuts short ends with its hunk. */
const GLSL_COMMENT = /\/\/.*|\/\*[^]*?(?:\*\/|(?=\n@@)|$)/g;
const CHANGES: Partial<Record<string, Change>> = { "+": "added", "-": "removed", "@": "gap" };

export type Change = "added" | "removed" | "gap";

export interface CodeRow {
  /** The line's number, or in a diff its sign. */
  margin: string;
  change: Change | undefined;
  /** The offset of its text in the listing. */
  start: number;
  text: string;
  startsInComment: boolean;
}

export class Code {
  readonly listing: Listing;
  readonly rows: Rows;
  readonly language: Language;
  readonly isDiff: boolean;
  /** The start and the end of each GLSL comment in turn, as one may span rows. */
  readonly #comments: number[] = [];
  #newLines: (number | undefined)[] | undefined;

  constructor(printed: Printed, language: Language, isDiff: boolean) {
    this.listing = new Listing(printed);
    this.rows = new Rows(printed.text, LONGEST_ROW);
    this.language = language;
    this.isDiff = isDiff;
    if (isAssembly(language)) return;
    for (const { index, 0: text } of printed.text.matchAll(GLSL_COMMENT)) {
      this.#comments.push(index, index + text.length);
    }
  }

  /** The offset to show for `pieces`. In SPIR-V, names and decorations come before the instruction that matters. */
  leadingOffset(pieces: readonly Piece[]): number | undefined {
    if (this.language !== "spirv") return leadingOffset(pieces);
    const firstFunction = this.rows.start(
      Math.max(0, this.rows.at(this.listing.text.indexOf("= OpFunction "))),
    );
    const inFunctions = pieces.filter(({ start }) => start >= firstFunction);
    return leadingOffset(inFunctions) ?? (pieces.findLast(({ exact }) => exact) ?? pieces.at(-1))?.start;
  }

  row(row: number): CodeRow {
    const { number, firstRow } = this.rows.line(row);
    const sign = this.isDiff ? this.listing.text.charAt(this.rows.start(firstRow)) : undefined;
    const change = CHANGES[sign ?? ""];
    const skipped = sign !== undefined && row === firstRow ? 1 : 0;
    const start = this.rows.start(row) + skipped;
    if (change === "gap") return { margin: "⋯", change, start, text: "", startsInComment: false };
    return {
      margin: row === firstRow ? (sign ?? String(number)) : "",
      change,
      start,
      text: this.rows.text(row).slice(skipped),
      startsInComment: this.#commentEnd(start) !== undefined,
    };
  }

  /** The line, from 0, that starts at `row`. In a diff it is the line of the new text, if it has one. */
  lineAt(row: number): number | undefined {
    const { number, firstRow } = this.rows.line(row);
    if (row !== firstRow) return undefined;
    return this.isDiff ? (this.#newLines ??= newLines(this.listing.text))[number - 1] : number - 1;
  }

  /** Their starts are columns in the row's text. */
  tokens({ start, text }: CodeRow): Token[] {
    const tokens: Token[] = [];
    for (let column = 0; column < text.length;) {
      const commentEnd = this.#commentEnd(start + column);
      const token: Token =
        commentEnd === undefined
          ? tokenAt(SYNTAXES[this.language], text, column)
          : { start: column, text: text.slice(column, commentEnd - start), kind: "comment" };
      tokens.push(token);
      column += token.text.length;
    }
    return tokens;
  }

  /** The end of the GLSL comment that `offset` is in, if it is in one. */
  #commentEnd(offset: number): number | undefined {
    const boundary = lastAtMost(this.#comments, offset);
    return boundary % 2 === 0 ? this.#comments[boundary + 1] : undefined;
  }
}

/** For each line of a unified diff, its line in the new text. */
function newLines(diff: string): (number | undefined)[] {
  let next = 0;
  return diff.split("\n").map((line) => {
    if (line.startsWith("@")) next = Number(/\+(\d+)/.exec(line)?.[1]) - 1;
    return /^[ +]/.test(line) ? next++ : undefined;
  });
}
