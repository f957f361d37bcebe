/** What an expression or an instruction was at the chosen pixel: in brief at the end of a row, and in full. */

import type { JSX } from "preact";
import type { Observed } from "../generated/runner";
import { capitalized, counted } from "../widgets/text";

/** `vec2(0.33333334, 1.0)` is `0.333, 1.0`: the row already has the type, and little room. */
function brief(value: string): string {
  const shorten = (number: string): string => {
    const short = Math.abs(Number(number)) >= 100 ? Number(number).toFixed(1) : Number(number).toPrecision(3);
    return short.length < number.length ? short : number;
  };
  return value.replace(/^\w+\((.*)\)$/, "$1").replace(/\d+\.\d+(e-?\d+)?/g, shorten);
}

/** A line for each value. Where there are several, each has the number of its turn. */
export function valueLines({ values, count, last, undefined: cause }: Observed): string {
  const numbered = (value: string, turn: number): string =>
    count > 1 ? `${String(turn).padStart(String(count).length)}: ${value}` : value;
  const skipped = count - values.length - 1;
  return [
    ...values.map((value, index) => numbered(value, index + 1)),
    skipped > 0 && `… ${counted(skipped, "more", "more")}`,
    last && numbered(last, count),
    cause && `Undefined: ${capitalized(cause)}`,
  ]
    .filter(Boolean)
    .join("\n");
}

export function ValueChip({ observed }: { observed: Observed }): JSX.Element {
  const { values, count, last } = observed;
  return (
    <span class="value-track">
      <span class={observed.undefined ? "value undefined" : "value"} title={valueLines(observed)}>
        {count > 1 && <span class="turns">{count}× </span>}
        {brief(last ?? values.at(-1) ?? "")}
      </span>
    </span>
  );
}
