/** Keeps the preview's pictures up with the program and its inputs, while the preview is in view. */

import { computed, signal } from "@preact/signals";
import type { Preview } from "../generated/compiler";
import type { Picture, Refusal, Scene } from "../generated/runner";
import { callGpu, callInterpreter } from "../runner/client";
import type { GpuPictures } from "../runner/service";
import { follow } from "./following";
import { isPlaying } from "./inputs";
import { messageOf } from "./notices";
import { compiled } from "./results";
import { isShown, type Subject, subject } from "./subject";
import { generation, origin, preview } from "./workspace";

/** Milliseconds for which an outdated picture is still worth finishing, as while a slider is dragged. */
const WORTH_FINISHING = 250;

/** A program and what it is run on. */
export interface Run {
  subject: Subject;
  inputs: Preview;
}

export const isPreviewShown = signal(false);

const inputsJson = computed(() => JSON.stringify({ ...preview.value, pixel: undefined }));
/** Stays the same object until something changes that a picture depends on. */
export const run = computed(
  (): Run | undefined =>
    subject.value && { subject: subject.value, inputs: JSON.parse(inputsJson.value) as Preview },
);

/** The step whose shader the output pane shows. */
export const outputStep = computed(() => {
  const { query, shader, step } = compiled.value ?? {};
  const last = (shader?.steps.length ?? 1) - 1;
  return query?.output === "result" ? last : (step ?? last);
});

const lastScene = signal<{ run: Run; scene: Scene | Refusal } | undefined>(undefined);
const lastInterpreted = signal<{ run: Run; step: number; picture: Picture | Refusal } | undefined>(undefined);
const lastOnGpu = signal<({ run: Run } & GpuPictures) | undefined>(undefined);

function ofThisWork<T extends { run: Run }>(result: T | undefined): T | undefined {
  return result?.run.subject.generation === generation.value ? result : undefined;
}

export const described = computed(() => ofThisWork(lastScene.value));
export const interpreted = computed(() => ofThisWork(lastInterpreted.value));
export const onGpu = computed(() => ofThisWork(lastOnGpu.value));

/** A shader can hang a GPU, so one from a link waits for a click, and so does one that may have done it. */
const isTrusted = signal(false);
export const gpuFailure = signal<string | undefined>(undefined);
generation.subscribe(() => {
  isTrusted.value = false;
  gpuFailure.value = undefined;
});
export const mayUseGpu = computed(() => !gpuFailure.value && (origin.value !== "link" || isTrusted.value));

export function allowGpu(): void {
  isTrusted.value = true;
  gpuFailure.value = undefined;
}

export function asRefusal(error: unknown): Refusal {
  return { refusal: messageOf(error) };
}

export function keepDrawing(): void {
  const wanted = computed(() => (isPreviewShown.value && isShown(subject.value) ? run.value : undefined));
  follow(() => wanted.value && { run: wanted.value, step: outputStep.value }, interpret);
  follow(() => (mayUseGpu.value ? wanted.value : undefined), drawOnGpu);
}

async function interpret({ run, step }: { run: Run; step: number }, superseded: AbortSignal): Promise<void> {
  const parameters = [run.subject.accepted, run.inputs] as const;
  const scene = await callInterpreter("scene", [...parameters]).catch(asRefusal);
  lastScene.value = { run, scene };

  const start = performance.now();
  // Playing outdates every picture, so then only another program is a reason to stop.
  const isWanted = (): boolean =>
    isPlaying.value
      ? run.subject === subject.value
      : !superseded.aborted || performance.now() - start < WORTH_FINISHING;
  let picture: Picture | Refusal | undefined = "refusal" in scene ? scene : undefined;
  while (!picture && isWanted())
    picture = await callInterpreter("draw", [...parameters, step]).catch(asRefusal);
  if (picture) lastInterpreted.value = { run, step, picture };
}

async function drawOnGpu(run: Run): Promise<void> {
  try {
    lastOnGpu.value = { run, ...(await callGpu("drawOnGpu", [run.subject.accepted, run.inputs])) };
  } catch (error) {
    if (run.subject.generation !== generation.value) return;
    gpuFailure.value = messageOf(error);
    lastOnGpu.value = undefined;
  }
}
