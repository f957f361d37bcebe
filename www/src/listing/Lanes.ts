/** Lays the live ranges of a TGSI listing side by side, one lane for each component. */

import type { Chart, LiveRange } from "../generated/runner";

const COMPONENTS = ["x", "y", "z", "w"];

export interface Bar {
  /** The position of its range in the chart. */
  index: number;
  range: LiveRange;
  lane: number;
}

export class Lanes {
  readonly chart: Chart;
  readonly count: number;
  readonly highestPressure: number;
  readonly #bars: Bar[];

  constructor(chart: Chart) {
    this.chart = chart;
    this.highestPressure = chart.pressures.reduce((most, pressure) => Math.max(most, pressure), 0);
    const registers = new Set(chart.ranges.map(({ register }) => register));
    // Until registers are allocated there is one for each value, and most lanes would be empty.
    const isAllocated = registers.size * COMPONENTS.length <= 2 * this.highestPressure + 8;
    this.#bars = isAllocated ? byRegister(chart.ranges) : packed(chart.ranges);
    this.count = this.#bars.reduce((most, { lane }) => Math.max(most, lane + 1), 0);
  }

  /** Those that touch the lines from `first` to `last`. */
  over(first: number, last: number): Bar[] {
    return this.#bars.filter(({ range }) => range.first <= last && range.last >= first);
  }
}

/** Such as "TEMP[2].xy holds uv, lines 8 to 14". */
export function describeRange({ register, components, name, first, last }: LiveRange): string {
  const mask = componentsOf(components).map((component) => COMPONENTS[component]);
  return `TEMP[${register}].${mask.join("")}${name && ` holds ${name}`}, lines ${first + 1} to ${last + 1}`;
}

function componentsOf(bits: number): number[] {
  return [0, 1, 2, 3].filter((component) => bits & (1 << component));
}

function byRegister(ranges: readonly LiveRange[]): Bar[] {
  const lowest = ranges.reduce((least, { register }) => Math.min(least, register), Infinity);
  return ranges.flatMap((range, index) =>
    componentsOf(range.components).map((component) => ({
      index,
      range,
      lane: (range.register - lowest) * COMPONENTS.length + component,
    })),
  );
}

function packed(ranges: readonly LiveRange[]): Bar[] {
  const busyUntil: number[] = [];
  return ranges.flatMap((range, index) =>
    componentsOf(range.components).map(() => {
      const free = busyUntil.findIndex((line) => line <= range.first);
      const lane = free < 0 ? busyUntil.length : free;
      busyUntil[lane] = range.last;
      return { index, range, lane };
    }),
  );
}
