/** What stands beside a line of TGSI: the register pressure after it, and the live ranges that cross it. */

import type { JSX } from "preact";
import type { SourceRange } from "../generated/compiler";
import { type Bar, describeRange, type Lanes } from "../listing/Lanes";
import { isSameRange } from "../listing/Listing";
import { counted } from "../widgets/text";

/** In characters: what the lanes may take together, what one may take, and what the pressure takes. */
const [LANES_ROOM, LANE_ROOM, PRESSURE_ROOM] = [18, 0.8, 6];
/** Neighbouring ranges get hues that are far apart. */
const HUE_STEP = 137;

function laneWidth(lanes: Lanes): number {
  return Math.min(LANE_ROOM, LANES_ROOM / lanes.count);
}

/** In characters. */
export function gutterWidth(lanes: Lanes): number {
  return lanes.count > 0 ? lanes.count * laneWidth(lanes) + PRESSURE_ROOM + 1 : 0;
}

interface GutterProps {
  lanes: Lanes;
  /** The bars that are in view. */
  bars: readonly Bar[];
  line: number;
  lit: SourceRange | undefined;
}

export function Gutter({ lanes, bars, line, lit }: GutterProps): JSX.Element | null {
  if (lanes.count === 0) return null;
  const pressure = lanes.chart.pressures[line] ?? 0;
  const width = laneWidth(lanes);
  const renderBar = ({ index, range, lane }: Bar): JSX.Element => (
    <span
      class={[
        "live",
        range.first === line ? "born" : "",
        range.last === line ? "dies" : "",
        lit && isSameRange(range.source, lit) ? "chosen" : "",
      ].join(" ")}
      style={{ left: `${lane * width}ch`, width: `${width}ch`, "--hue": index * HUE_STEP }}
      title={describeRange(range)}
      data-range={index}
    />
  );
  return (
    <span class="gutter" aria-hidden="true">
      <span
        class="pressure"
        style={{ "--share": `${(100 * pressure) / lanes.highestPressure}%` }}
        title={`${counted(pressure, "component")} live after this line; four fill a register`}
        data-text={pressure || ""}
      />
      <span class="lanes" style={{ width: `${lanes.count * width}ch` }}>
        {bars.filter(({ range }) => range.first <= line && range.last >= line).map(renderBar)}
      </span>
    </span>
  );
}
