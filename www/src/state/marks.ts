/** Keeps the per-pass check going, and holds its marks. */

import { computed, signal } from "@preact/signals";
import type { StepSummary } from "../generated/compiler";
import type { CheckSlice, Mark } from "../generated/runner";
import { callChecker } from "../runner/client";
import { follow } from "./following";
import { messageOf } from "./notices";
import { compiled, shaderIndex } from "./results";
import { isShown, type Subject, subject } from "./subject";

interface Check extends CheckSlice {
  subject: Subject;
  /** Why it ended early. */
  failure?: string;
}

const lastCheck = signal<Check | undefined>(undefined);

/** The check of the steps that are listed, once it has begun. */
export const check = computed(() => (isShown(lastCheck.value?.subject) ? lastCheck.value : undefined));

const marksByStep = computed(() => {
  const shader = compiled.value?.shader;
  const own = check.value?.marks.filter((mark) => mark.shader === shaderIndex(compiled.value)) ?? [];
  return new Map(own.map((mark) => [shader?.steps[mark.step], mark]));
});

export function markOf(run: StepSummary | undefined): Mark | undefined {
  return run && marksByStep.value.get(run);
}

export function keepChecking(): void {
  follow(
    () => (isShown(subject.value) ? subject.value : undefined),
    async (subject, superseded) => {
      let slice: CheckSlice = { marks: [], isDone: false };
      try {
        while (!slice.isDone && !superseded.aborted) {
          slice = await callChecker("check", [subject.accepted], superseded);
          lastCheck.value = { ...slice, subject };
        }
      } catch (error) {
        if (!superseded.aborted)
          lastCheck.value = { ...slice, isDone: true, subject, failure: messageOf(error) };
      }
    },
  );
}
