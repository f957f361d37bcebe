/** A text cut into the rows of a list. */

/** The index of the last number in `sorted` that is at most `value`, or -1. */
export function lastAtMost(sorted: readonly number[], value: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? 0) <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** A row is a line, except that a line of more than `longest` characters takes several. */
export class Rows {
  readonly #text: string;
  readonly #starts: number[] = [];
  /** The rows that continue the line of the row before. */
  readonly #continued: number[] = [];
  /** The length of the longest row. */
  readonly columns: number = 0;

  constructor(text: string, longest = Infinity) {
    this.#text = text;
    for (let start = 0; start < text.length;) {
      const newline = text.indexOf("\n", start);
      const end = newline < 0 ? text.length : newline;
      const width = end - start > longest ? longest / 2 : longest;
      while (end - start > width) {
        this.#continued.push(this.#starts.push(start));
        // Up to the last character that cannot be part of a word or number.
        start += /^.*[ ,;(){}]/.exec(text.slice(start, start + width))?.[0].length ?? width;
        this.columns = Math.max(this.columns, width);
      }
      this.#starts.push(start);
      this.columns = Math.max(this.columns, end - start);
      start = end + 1;
    }
  }

  get count(): number {
    return this.#starts.length;
  }

  start(row: number): number {
    return this.#starts[row] ?? this.#text.length;
  }

  text(row: number): string {
    const text = this.#text.slice(this.start(row), this.start(row + 1));
    return text.endsWith("\n") ? text.slice(0, -1) : text;
  }

  at(offset: number): number {
    return lastAtMost(this.#starts, offset);
  }

  /** The line, counted from 1, that a row is part of, and the row at which that line starts. */
  line(row: number): { number: number; firstRow: number } {
    const continued = lastAtMost(this.#continued, row);
    let firstRow = row;
    while (this.#continued[continued - (row - firstRow)] === firstRow) firstRow--;
    return { number: row - continued, firstRow };
  }
}
