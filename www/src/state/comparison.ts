/** The program's output under two sets of options. It has a worker of its own, and is fetched when first shown. */

import { computed, signal } from "@preact/signals";
import { connectCompiler } from "../compiler/client";
import type { Query } from "../compiler/service";
import type { Options, Program } from "../generated/compiler";
import { Code } from "../listing/Code";
import { follow } from "./following";
import { languageOfFormat } from "./listings";
import { messageOf } from "./notices";
import { latest } from "./results";
import { compared, options, PARSE, panel, readingOf } from "./workspace";

export type Side = { code: Code; files: Program["files"] } | { problem: string };

const call = connectCompiler();

/** Until the user chooses, the other side is the same with the optimiser switched over. */
export const otherOptions = computed(
  (): Options =>
    compared.value ?? { ...options.value, optimize: !options.value.optimize, pipeline: undefined },
);

export const sides = signal<readonly Side[]>([]);

follow(
  () => {
    const answer = latest.value;
    if (panel.value !== "compare" || !answer) return undefined;
    const { program, query } = answer;
    const other = { ...otherOptions.value, ...readingOf(program.options), entries: program.options.entries };
    return { programs: [program, { files: program.files, options: other }], query };
  },
  async ({ programs, query }, superseded) => {
    const shown = await Promise.all(programs.map((program) => sideOf(program, query, superseded)));
    if (!superseded.aborted) sides.value = shown;
  },
);

async function sideOf(program: Program, { files, entry }: Query, superseded: AbortSignal): Promise<Side> {
  const query: Query = { files, entry, step: PARSE, output: "result" };
  try {
    const { output, summary } = await call("inspect", [program, query], superseded);
    if (output)
      return { code: new Code(output, languageOfFormat(program.options.to), false), files: program.files };
    return {
      problem: summary.problems.find(({ severity }) => severity === "error")?.message ?? "There is no output",
    };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}
