/** The compiler's answers, made ready for the panes. */

import { computed } from "@preact/signals";
import { Code } from "../listing/Code";
import { Lanes } from "../listing/Lanes";
import { Listing } from "../listing/Listing";
import { Rows } from "../listing/Rows";
import type { Language } from "../listing/syntax";
import { Tree } from "../listing/Tree";
import { catalog, compiled, latest } from "./results";

export function isSpirv(format: string | undefined): boolean {
  return format === "spirv" || format === "spirv-asm";
}

/** What the name of a file ends with, after a dot, that holds the output pane's text for `format`. */
export function textExtension(format = ""): string {
  const { formats = [], extensions = [] } = catalog.value ?? {};
  return extensions[formats.indexOf(isSpirv(format) ? "spirv-asm" : format)] ?? format;
}

export function languageOfFormat(format = ""): Language {
  if (isSpirv(format)) return "spirv";
  return format === "tgsi" ? format : ["wgsl", "msl", "hlsl"].includes(format) ? "c-like" : "glsl";
}

export const tree = computed(() => latest.value?.tree && new Tree(latest.value.tree));

export const output = computed(() => {
  if (!compiled.value?.output) return undefined;
  const { output, program, query, shader, step = 0 } = compiled.value;
  if (query.output === "result") return new Code(output, languageOfFormat(program.options.to), false);
  const { level, phase } = shader?.steps[step] ?? {};
  return new Code(output, phase ? "tgsi" : level === "ir" ? "spirv" : "glsl", query.output === "diff");
});

export const lanes = computed(() => compiled.value?.chart && new Lanes(compiled.value.chart));

export const remarks = computed(() => {
  const printed = compiled.value?.remarks;
  return printed && { listing: new Listing(printed), rows: new Rows(printed.text) };
});

/** For each step, the source ranges that it changed. */
export const changes = computed(
  () => compiled.value?.changes?.map((map) => (map ? new Listing({ text: "", map }).sources() : [])) ?? [],
);
