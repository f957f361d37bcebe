/** The list of steps, and choosing and switching passes in it. */

import { batch, computed } from "@preact/signals";
import type { StepName } from "../compiler/service";
import type { PassInfo, StepSummary } from "../generated/compiler";
import { hidesUnchanged } from "./preferences";
import { catalog, compiled, latest } from "./results";
import { activeIndex, chosenStep, options, outputView, setOptions, shownEntry } from "./workspace";

export interface Entry extends StepName {
  /** Missing for the steps that are not passes, such as parsing and lowering. */
  pass: PassInfo | undefined;
  /** Missing for a pass that did not run. */
  run: StepSummary | undefined;
}

/** Whether a step is a pass or a mutation, which may change the shader or leave it. */
export function isEdit({ pass, run }: Entry): boolean {
  return !!pass || !!run?.mutation;
}

export function passNamed(name: string): PassInfo | undefined {
  return catalog.value?.passes.find((pass) => pass.name === name);
}

/** The steps that ran, in order, and then the other passes that this target can take. */
export const entries = computed((): Entry[] => {
  const answer = compiled.value ?? latest.value;
  const steps = answer?.shader?.steps ?? [];
  const runs = new Map<string, number>();
  const ran = steps.map((run) => {
    const repeat = runs.get(run.name) ?? 0;
    runs.set(run.name, repeat + 1);
    return { name: run.name, repeat, pass: passNamed(run.name), run };
  });
  const others = answer?.summary.availablePasses.filter((name) => !runs.has(name));
  return [
    ...ran,
    ...(others ?? []).map((name) => ({ name, repeat: 0, pass: passNamed(name), run: undefined })),
  ];
});

export const canOptimize = computed(() => entries.value.some(({ pass }) => pass?.level === "ir"));

export const chosenEntry = computed(() => {
  const { name, repeat } = chosenStep.value;
  return entries.value.find((entry) => entry.name === name && entry.repeat === repeat) ?? entries.value[0];
});

export const listedEntries = computed(() =>
  entries.value.filter(
    (entry) =>
      !hidesUnchanged.value || !isEdit(entry) || entry.run?.changed !== false || entry === chosenEntry.value,
  ),
);

/** A pass or a mutation is best seen in its diff, and a phase of the back end beside its chart. */
export function chooseStep(entry: Entry): void {
  const { name, repeat, run } = entry;
  batch(() => {
    chosenStep.value = { name, repeat };
    if (run?.phase) outputView.value = "step";
    else if (outputView.value !== "step") outputView.value = run && isEdit(entry) ? "diff" : "result";
  });
}

/** Turns to a shader of the program, and chooses the step at a position among its steps. */
export function showStep(index: number, step: number): void {
  const [entry, shader] = [entries.value[step], compiled.value?.summary.shaders[index]];
  batch(() => {
    if (shader && shader !== compiled.value?.shader)
      [activeIndex.value, shownEntry.value] = [shader.file, shader.entry];
    if (entry) chooseStep(entry);
  });
}

export function isSwitchedOn({ name, run }: Entry): boolean {
  const { passes = [], pipeline = [], skip = [] } = options.value;
  return !skip.includes(name) && (!!run || passes.includes(name) || pipeline.includes(name));
}

/** `name`, and every name that `next` leads to from it. */
function closure(name: string, next: (name: string) => string[]): Set<string> {
  const names = new Set([name]);
  for (const found of names) next(found).forEach((other) => names.add(other));
  return names;
}

function without(list: readonly string[] | undefined, names: ReadonlySet<string>): string[] {
  return list?.filter((name) => !names.has(name)) ?? [];
}

/** What the pass needs comes with it. */
export function switchOn(name: string): void {
  const { passes, pipeline, skip } = options.value;
  const needed = closure(name, (needing) => passNamed(needing)?.needs ?? []);
  const added = [...without(pipeline ?? passes, new Set([name])), name];
  setOptions({ skip: without(skip, needed), [pipeline ? "pipeline" : "passes"]: added });
}

/** What needs the pass goes with it. */
export function switchOff(name: string): void {
  const { passes, pipeline, skip } = options.value;
  const running = entries.value.filter(isSwitchedOn);
  const gone = closure(name, (needed) =>
    running.filter(({ pass }) => pass?.needs.includes(needed)).map((entry) => entry.name),
  );
  setOptions({
    passes: without(passes, gone),
    pipeline: pipeline && without(pipeline, gone),
    skip: [...without(skip, gone), ...gone],
  });
}

export const hasOwnChoices = computed(() => {
  const { passes, pipeline, skip } = options.value;
  return !!pipeline || !!passes?.length || !!skip?.length;
});

/** An exact pipeline names every pass, so it cannot stay beside the optimiser's own order. */
export function setOptimizing(optimize: boolean): void {
  setOptions({ optimize, pipeline: undefined });
}

export function choosePreset(preset: string | undefined): void {
  setOptions({ preset, passes: [], skip: [], pipeline: undefined });
}
