/** How far a reduction is, or why it stopped. */

import type { JSX } from "preact";
import type { Program } from "../generated/compiler";
import type { Goal } from "../generated/hunt";
import { capitalized, counted, lineCount, Prose } from "../widgets/text";
import type { Attempt } from "./reduction";

/** The names that are listed when some could not be stripped. */
const SHOWN_WORDS = 20;

function denial({ test, text }: Goal): string {
  return {
    pass: `\`${text}\` changes no result`,
    error: "no error or warning holds that text",
    output: "the output does not hold that text",
    gpu: "the GPU draws what the interpreter does, or WebGL cannot draw this program",
  }[test];
}

function sizeOf({ files, options: { recipe } }: Program): string {
  if (recipe) return counted((JSON.parse(recipe) as { records: unknown[] }).records.length, "mutation");
  return counted(lineCount(...files.map(({ text }) => text)), "line");
}

function describe({ original, goal, slice, end }: Attempt): string {
  if (!slice) return end ? `Nothing was reduced: ${end}.` : "Starting…";
  const [size, tests] = [sizeOf(slice.best), counted(slice.tests, "test")];
  if (!end) return `${capitalized(slice.activity)}: ${size} after ${tests}…`;
  if (!slice.hasHeld) return `Nothing was reduced: ${slice.stop ? denial(goal) : end}.`;
  return `Reduced ${sizeOf(original.program)} to ${size} with ${tests}. It stopped because ${end}.`;
}

export function ReductionStatus({ attempt }: { attempt: Attempt }): JSX.Element {
  const { slice, goal, end } = attempt;
  const words = slice?.privateWords ?? [];
  const listed = `\`${words.slice(0, SHOWN_WORDS).join("`, `")}\`${words.length > SHOWN_WORDS ? " and more" : ""}`;
  return (
    <div class="reduction whole" aria-live="polite" aria-busy={!end}>
      {!end && <progress aria-label="Reducing" />}
      <p>
        <Prose text={describe(attempt)} />
      </p>
      {words.length > 0 && (
        <p class="hint">
          <Prose text={`These could not be stripped: ${listed}.`} />
        </p>
      )}
      {goal.stripsNames && end && slice?.hasHeld && !slice.stop && (
        <p class="hint">Names go last, so some may be left.</p>
      )}
    </div>
  );
}
