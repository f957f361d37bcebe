/** The program that is run in the background: the last that compiled, once typing has paused. */

import { computed, effect, signal } from "@preact/signals";
import type { Program } from "../generated/compiler";
import { compiled } from "./results";
import { files, generation, program } from "./workspace";

/** Milliseconds without an edit. */
const PAUSE = 400;

export interface Subject {
  /** As the workspace had it. */
  program: Program;
  /** As the compiler took it. */
  accepted: Program;
  generation: number;
}

const settled = signal<Subject | undefined>(undefined);

/** What belongs to other work is of no use, even for a moment. */
export const subject = computed(() =>
  settled.value?.generation === generation.value ? settled.value : undefined,
);

const compiledProgram = computed(() => compiled.value?.program);

export function keepSubject(): void {
  effect(() => {
    // Reading the workspace's program starts the pause again at each keystroke.
    const [, answer] = [program.value, compiledProgram.value && compiled.peek()];
    if (answer?.program === settled.peek()?.program) return undefined;
    const next = answer && {
      program: answer.program,
      accepted: { files: answer.program.files, options: answer.options },
      generation: answer.generation,
    };
    const timer = setTimeout(() => (settled.value = next), PAUSE);
    return () => clearTimeout(timer);
  });
}

/** Whether the steps and listings on the page are those of `about`. */
export function isShown(about: Subject | undefined): boolean {
  return !!about && about.program === compiledProgram.value;
}

/** Whether ranges in `about` fit the text in the editor. */
export function fitsEditor(about: Subject | undefined): boolean {
  return !!about?.program.files.every((file, index) => file === files.value[index]);
}
