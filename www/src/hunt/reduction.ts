/** Reduces the program in the editor, or its recipe, in a worker of its own. */

import { signal } from "@preact/signals";
import type { Link, Program } from "../generated/compiler";
import type { Goal, ReductionSlice } from "../generated/hunt";
import { messageOf } from "../state/notices";
import { origin, preview, program, type Work } from "../state/workspace";
import { withHunter } from "./client";
import { accepted } from "./present";

export interface Attempt {
  /** The workspace's program and its origin at the start. */
  of: Program;
  origin: Work["origin"];
  original: Link;
  goal: Goal;
  slice?: ReductionSlice;
  /** Why it ended, as a phrase. */
  end?: string;
}

/** One reduction at a time, and how the last one ended. */
export class Reductions {
  readonly attempt = signal<Attempt | undefined>(undefined);
  #stopper = new AbortController();

  /** Gives the attempt once it has ended, unless another has taken its place. */
  async run(goal: Goal): Promise<Attempt | undefined> {
    this.stop();
    const stopper = (this.#stopper = new AbortController());
    const original = { program: accepted.value, preview: preview.value };
    let attempt: Attempt = { of: program.value, origin: origin.value, original, goal };
    const show = (change: Partial<Attempt>): void => {
      attempt = { ...attempt, ...change };
      if (stopper === this.#stopper) this.attempt.value = attempt;
    };
    show({});
    const end = await withHunter(async (call) => {
      let slice = await call("startReduction", [original, goal], stopper.signal);
      for (; ; slice = await call("continueReduction", [], stopper.signal)) {
        show({ slice });
        if (slice.stop) return slice.stop;
        stopper.signal.throwIfAborted();
      }
    }).catch((error: unknown) => (stopper.signal.aborted ? "you asked it to" : messageOf(error)));
    show({ end });
    return stopper === this.#stopper ? attempt : undefined;
  }

  stop(): void {
    this.#stopper.abort();
  }
}

/** The best program so far, with the inputs that it still mentions, if the test has ever held. */
export function resultOf({ original, goal, slice }: Attempt): Link | undefined {
  if (!slice?.hasHeld) return undefined;
  const words = new Set(slice.best.files.flatMap(({ text }) => text.split(/\W+/)));
  const isMentioned = ({ name }: { name: string }): boolean => words.has(name.split(/\W/)[0] ?? "");
  const { values, textures, ...rest } = original.preview ?? {};
  return {
    program: slice.best,
    preview: { ...rest, values: values?.filter(isMentioned), textures: textures?.filter(isMentioned) },
    view: goal.test === "pass" ? { step: goal.text, output: "diff" } : {},
  };
}
