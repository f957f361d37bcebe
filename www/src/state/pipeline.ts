/** Reordering and repeating passes by hand. The first such change turns the passes that ran into an exact pipeline. */

import { batch } from "@preact/signals";
import type { StepName } from "../compiler/service";
import { notify } from "./notices";
import { entries, passNamed } from "./passes";
import { chosenStep, options, setOptions } from "./workspace";

const TOPIC = "pipeline";

function pipeline(): string[] {
  return options.value.pipeline ?? entries.value.flatMap(({ name, pass, run }) => (pass && run ? name : []));
}

/** Where a step is in the pipeline. One that the compiler added because another needs it is not there. */
function placeOf({ name, repeat }: StepName): number | undefined {
  return pipeline().flatMap((other, index) => (other === name ? index : []))[repeat];
}

export function isInPipeline(step: StepName): boolean {
  return placeOf(step) !== undefined;
}

export function isRepeated(step: StepName): boolean {
  return isInPipeline(step) && isInPipeline({ name: step.name, repeat: 1 });
}

/** Runs `names`, and chooses the step at `chosen` among them. */
function setPipeline(names: string[], chosen: number): void {
  const name = names[chosen] ?? "";
  batch(() => {
    setOptions({ pipeline: names, passes: [], preset: undefined, optimize: undefined });
    chosenStep.value = { name, repeat: names.slice(0, chosen).filter((other) => other === name).length };
  });
}

/** Each pair of a pass and one that it needs, where that comes only after it. */
function unmetNeeds(names: readonly string[]): string[] {
  return names.flatMap((name, index) => {
    const late = passNamed(name)?.needs.filter((need) => names.indexOf(need) > index) ?? [];
    return late.map((need) => `\`${name}\` needs \`${need}\` before it`);
  });
}

function move(from: number | undefined, to: number | undefined): void {
  const before = pipeline();
  const [name, other] = [before[from ?? -1], before[to ?? -1]];
  if (from === undefined || to === undefined || !name || !other || from === to) return;
  const after = before.toSpliced(from, 1).toSpliced(to, 0, name);
  const known = unmetNeeds(before);
  const obstacle =
    passNamed(name)?.level === passNamed(other)?.level
      ? unmetNeeds(after).find((need) => !known.includes(need))
      : "A pass on the tree cannot change places with one on the IR";
  if (obstacle) notify({ topic: TOPIC, text: obstacle });
  else setPipeline(after, to);
}

export function moveBy(step: StepName, places: number): void {
  const from = placeOf(step);
  move(from, (from ?? NaN) + places);
}

export function moveTo(step: StepName, target: StepName): void {
  move(placeOf(step), placeOf(target));
}

export function repeatStep(step: StepName): void {
  const place = placeOf(step);
  if (place !== undefined) setPipeline(pipeline().toSpliced(place, 0, step.name), place + 1);
}

/** Takes away one run of a pass that has several. */
export function removeRepeat(step: StepName): void {
  const place = placeOf(step);
  if (place === undefined || !isRepeated(step)) return;
  const rest = pipeline().toSpliced(place, 1);
  const earlier = rest.slice(0, place).lastIndexOf(step.name);
  setPipeline(rest, earlier < 0 ? rest.indexOf(step.name) : earlier);
}

/** Moves, repeats or removes the chosen step as a key asks. Returns whether the key was one of those. */
export function arrangeWithKey(event: KeyboardEvent): boolean {
  const step = chosenStep.value;
  const actions: Partial<Record<string, () => void>> = event.altKey
    ? { ArrowUp: () => moveBy(step, -1), ArrowDown: () => moveBy(step, 1) }
    : { "+": () => repeatStep(step), Delete: () => removeRepeat(step) };
  const action = event.ctrlKey || event.metaKey ? undefined : actions[event.key];
  if (action) event.preventDefault();
  action?.();
  return !!action;
}
