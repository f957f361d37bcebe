/** The values that expressions and instructions took at the chosen pixel. */

import { computed, signal } from "@preact/signals";
import type { SourceRange } from "../generated/compiler";
import type { Inspection, Observed, Refusal } from "../generated/runner";
import { callInterpreter } from "../runner/client";
import { follow } from "./following";
import { isPlaying } from "./inputs";
import { asRefusal, outputStep, type Run, run } from "./pictures";
import { select, selection } from "./pointing";
import { compiled } from "./results";
import { fitsEditor, isShown } from "./subject";
import { preview } from "./workspace";

interface Question {
  run: Run;
  pixel: [number, number];
  treeStep: number;
  outputStep: number;
}

interface Inspected {
  question: Question;
  ofTree: Inspection | Refusal;
  ofOutput: Inspection | Refusal;
}

export const pixel = computed(() => preview.value.pixel);
const treeStep = computed(() => compiled.value?.step ?? 0);

const question = computed((): Question | undefined => {
  if (!pixel.value || !run.value || isPlaying.value) return undefined;
  if (!isShown(run.value.subject) || !fitsEditor(run.value.subject)) return undefined;
  return { run: run.value, pixel: pixel.value, treeStep: treeStep.value, outputStep: outputStep.value };
});

const last = signal<Inspected | undefined>(undefined);

/** It may be about the pixel or the inputs of a moment ago, but never about other listings than those shown. */
export const inspected = computed(() => {
  const [asked, now] = [last.value?.question, question.value];
  const fits =
    now &&
    asked?.run.subject === now.run.subject &&
    asked.treeStep === now.treeStep &&
    asked.outputStep === now.outputStep;
  return fits ? last.value : undefined;
});

function keyOf({ file, from, to }: SourceRange): string {
  return `${file} ${from} ${to}`;
}

const expressions = computed(() => {
  const inspection = inspected.value?.ofTree;
  const all = inspection && "expressions" in inspection ? inspection.expressions : [];
  return new Map(all.map((observed) => [observed.range && keyOf(observed.range), observed]));
});

/** By their lines in the output's text, from 0. */
export const instructionValues = computed(() => {
  const inspection = inspected.value?.ofOutput;
  // Debug information comes after the last step, and moves the result's lines.
  const isShifted = compiled.value?.options.debug && compiled.value.query.output === "result";
  const isOwn = !isShifted && inspection && "file" in inspection && compiled.value?.shader?.stage === "frag";
  return new Map((isOwn ? inspection.instructions : []).map((observed) => [observed.line, observed]));
});

export const hasValues = computed(() => expressions.value.size > 0);

export function valuesOf(range: SourceRange | undefined): Observed | undefined {
  return range && expressions.value.get(keyOf(range));
}

export function keepInspecting(): void {
  follow(
    () => question.value,
    async (question) => {
      const { run, pixel, treeStep, outputStep } = question;
      const at = (step: number): Promise<Inspection | Refusal> =>
        callInterpreter("inspect", [run.subject.accepted, run.inputs, pixel, step]).catch(asRefusal);
      const ofTree = await at(treeStep);
      const isNewPixel = pixel !== last.value?.question.pixel;
      last.value = { question, ofTree, ofOutput: outputStep === treeStep ? ofTree : await at(outputStep) };
      if (isNewPixel && inspected.value) showSomeValues(ofTree);
    },
  );
}

/** The panes start at declarations, which have no values. So unless something is selected, they go to the end. */
function showSomeValues(inspection: Inspection | Refusal): void {
  const range = "expressions" in inspection ? inspection.expressions.at(-1)?.range : undefined;
  if (range && !selection.value?.range) select(range, "elsewhere");
}
