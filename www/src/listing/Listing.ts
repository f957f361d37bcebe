/** Text that the compiler printed, and the way from it to the source and back. */

import type { Listing as Printed, SourceRange } from "../generated/compiler";

/** Numbers per piece in a map: its start and end in the text, then its source's file, start and end. */
const STRIDE = 5;

/** A run of the text that stands for some source. */
export interface Piece {
  start: number;
  end: number;
  /** Whether it stands for the very range that was asked about, and not for a part of it. */
  exact: boolean;
}

export function contains(outer: SourceRange, inner: SourceRange): boolean {
  return outer.file === inner.file && outer.from <= inner.from && inner.to <= outer.to;
}

export function overlaps(one: SourceRange, other: SourceRange): boolean {
  return one.file === other.file && one.from < other.to && other.from < one.to;
}

export function isSameRange(one: SourceRange | undefined, other: SourceRange | undefined): boolean {
  return one === other || (!!one && !!other && contains(one, other) && contains(other, one));
}

/** Each question is one scan of the map, which takes well under a frame and needs no index built per keystroke. */
export class Listing {
  readonly text: string;
  readonly #map: Uint32Array;

  constructor({ text, map }: Printed) {
    this.text = text;
    this.#map = map;
  }

  /** The source of every piece. */
  sources(): SourceRange[] {
    return Array.from({ length: this.#map.length / STRIDE }, (_, piece) => this.#source(piece * STRIDE));
  }

  /** The source of the shortest piece that holds `offset`. */
  sourceAt(offset: number): SourceRange | undefined {
    return this.#shortest((at) => {
      const [start, end] = [this.#number(at), this.#number(at + 1)];
      return start <= offset && offset < end ? end - start : Infinity;
    });
  }

  /** The shortest source range that has a piece here and holds `range`. */
  sourceAround(range: SourceRange): SourceRange | undefined {
    return this.#shortest((at) => {
      const source = this.#source(at);
      return contains(source, range) ? source.to - source.from : Infinity;
    });
  }

  /** The pieces that came from within `range`; or, if it left no trace, those of the source just around it. */
  counterparts(range: SourceRange): Piece[] {
    const within = this.#within(range);
    const around = within.length === 0 && this.sourceAround(range);
    if (!around) return within;
    return this.#within(around)
      .filter((piece) => piece.exact)
      .map((piece) => ({ ...piece, exact: false }));
  }

  #within(range: SourceRange): Piece[] {
    const pieces: Piece[] = [];
    for (let at = 0; at < this.#map.length; at += STRIDE) {
      const source = this.#source(at);
      if (!contains(range, source)) continue;
      pieces.push({ start: this.#number(at), end: this.#number(at + 1), exact: contains(source, range) });
    }
    return pieces;
  }

  #shortest(lengthOf: (at: number) => number): SourceRange | undefined {
    let [best, least] = [-1, Infinity];
    for (let at = 0; at < this.#map.length; at += STRIDE) {
      const length = lengthOf(at);
      if (length < least) [best, least] = [at, length];
    }
    return best < 0 ? undefined : this.#source(best);
  }

  #source(at: number): SourceRange {
    return { file: this.#number(at + 2), from: this.#number(at + 3), to: this.#number(at + 4) };
  }

  #number(at: number): number {
    return this.#map[at] ?? 0;
  }
}

/** The offset to scroll to: the first exact piece's, or else the first's. */
export function leadingOffset(pieces: readonly Piece[]): number | undefined {
  const exact = pieces.filter((piece) => piece.exact);
  const candidates = exact.length > 0 ? exact : pieces;
  return candidates.length > 0
    ? candidates.reduce((least, { start }) => Math.min(least, start), Infinity)
    : undefined;
}

/** The class that lights up what `pieces` cover. */
export function litClass(pieces: readonly Piece[]): string {
  if (pieces.length === 0) return "";
  return pieces.some((piece) => piece.exact) ? "lit exact" : "lit";
}

export function piecesOver(pieces: readonly Piece[], start: number, end: number): Piece[] {
  return pieces.filter((piece) => piece.start < end && piece.end > start);
}
