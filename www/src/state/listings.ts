/** The compiler's answers, made ready for the panes. */

import { computed } from "@preact/signals";
import { Code } from "../listing/Code";
import { Listing } from "../listing/Listing";
import { Rows } from "../listing/Rows";
import { Tree } from "../listing/Tree";
import { compiled, latest } from "./results";

export function isSpirv(format: string | undefined): boolean {
  return format === "spirv" || format === "spirv-asm";
}

export const tree = computed(() => latest.value?.tree && new Tree(latest.value.tree));

export const output = computed(() => {
  if (!compiled.value?.output) return undefined;
  const { output, program, query, shader, step = 0 } = compiled.value;
  const isIr = query.output === "result" ? isSpirv(program.options.to) : shader?.steps[step]?.level === "ir";
  return new Code(output, isIr ? "spirv" : "glsl", query.output === "diff");
});

export const remarks = computed(() => {
  const printed = compiled.value?.remarks;
  return printed && { listing: new Listing(printed), rows: new Rows(printed.text) };
});

/** For each step, the source ranges that it changed. */
export const changes = computed(
  () => compiled.value?.changes?.map((map) => (map ? new Listing({ text: "", map }).sources() : [])) ?? [],
);
