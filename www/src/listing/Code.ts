/** GLSL, SPIR-V or a diff of either, cut into rows of coloured tokens. */

import type { Listing as Printed } from "../generated/compiler";
import { leadingOffset, Listing, type Piece } from "./Listing";
import { lastAtMost, Rows } from "./Rows";
import { GLSL, SPIRV, type Token, tokenAt } from "./syntax";

/** Longer lines, as in minified or generated code, are wrapped. */
const LONGEST_ROW = 160;
/** A comment that a diff cuts short ends with its hunk. */
const GLSL_COMMENT = /\/\/.*|\/\*[^]*?(?:\*\/|(?=\n@@)|$)/g;
const CHANGES: Partial<Record<string, Change>> = { "+": "added", "-": "removed", "@": "gap" };

export type Language = "glsl" | "spirv";
export type Change = "added" | "removed" | "gap";

export interface CodeRow {
  /** The line's number, or in a diff its sign. */
  margin: string;
  change: Change | undefined;
  /** Their starts are offsets in the listing. */
  tokens: Token[];
}

export class Code {
  readonly listing: Listing;
  readonly rows: Rows;
  readonly language: Language;
  readonly isDiff: boolean;
  /** The start and the end of each GLSL comment in turn, as one may span rows. */
  readonly #comments: number[] = [];

  constructor(printed: Printed, language: Language, isDiff: boolean) {
    this.listing = new Listing(printed);
    this.rows = new Rows(printed.text, LONGEST_ROW);
    this.language = language;
    this.isDiff = isDiff;
    if (language !== "glsl") return;
    for (const { index, 0: text } of printed.text.matchAll(GLSL_COMMENT)) {
      this.#comments.push(index, index + text.length);
    }
  }

  /** The offset to show for `pieces`. In SPIR-V, names and decorations come before the instruction that matters. */
  leadingOffset(pieces: readonly Piece[]): number | undefined {
    if (this.language === "glsl") return leadingOffset(pieces);
    const firstFunction = this.rows.start(
      Math.max(0, this.rows.at(this.listing.text.indexOf("= OpFunction "))),
    );
    const inFunctions = pieces.filter(({ start }) => start >= firstFunction);
    return leadingOffset(inFunctions) ?? (pieces.findLast(({ exact }) => exact) ?? pieces.at(-1))?.start;
  }

  row(row: number): CodeRow {
    const { number, firstRow } = this.rows.line(row);
    const startsLine = row === firstRow;
    if (!this.isDiff) {
      return { margin: startsLine ? String(number) : "", change: undefined, tokens: this.#tokens(row, 0) };
    }
    const sign = this.listing.text.charAt(this.rows.start(firstRow));
    const change = CHANGES[sign];
    if (change === "gap") return { margin: "⋯", change, tokens: [] };
    return { margin: startsLine ? sign : "", change, tokens: this.#tokens(row, Number(startsLine)) };
  }

  #tokens(row: number, firstColumn: number): Token[] {
    const [text, start] = [this.rows.text(row), this.rows.start(row)];
    const tokens: Token[] = [];
    for (let column = firstColumn; column < text.length;) {
      const boundary = lastAtMost(this.#comments, start + column);
      const token =
        boundary % 2 === 0
          ? {
              kind: "comment" as const,
              text: text.slice(column, (this.#comments[boundary + 1] ?? 0) - start),
            }
          : tokenAt(this.language === "glsl" ? GLSL : SPIRV, text, column);
      tokens.push({ ...token, start: start + column });
      column += token.text.length;
    }
    return tokens;
  }
}
