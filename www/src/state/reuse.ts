/** Makes the output the source. */

import { call } from "../compiler/client";
import type { File } from "../generated/compiler";
import { newDraft } from "./drafts";
import { messageOf, warn } from "./notices";
import { openDraft } from "./opening";
import type { Answer } from "./results";
import { preview } from "./workspace";

/** What follows the stage in a file's name, for each format that the compiler can read. */
const EXTENSIONS: Partial<Record<string, string>> = {
  glsl: "",
  preprocessed: "",
  spirv: ".spvasm",
  "spirv-asm": ".spvasm",
  wgsl: ".wgsl",
};

export function canBeSource(format = ""): boolean {
  return EXTENSIONS[format] !== undefined;
}

/** Opens every stage's output as a new draft, so that Undo or Back returns to the old source. */
export async function reuseOutput({ program, summary, shader: shown }: Answer): Promise<void> {
  const extension = EXTENSIONS[program.options.to ?? ""] ?? "";
  const fileOf = async ({ file, stage }: (typeof summary.shaders)[number], index: number): Promise<File> => {
    const stem = (program.files[file]?.name ?? "").replace(/^.*\//, "").replace(/\..*/, "");
    return { name: `${stem}.${stage}${extension}`, text: (await call("result", [program, index])) ?? "" };
  };
  try {
    const files = await Promise.all(summary.shaders.map(fileOf));
    const work = {
      program: { files, options: { to: extension ? "glsl" : "spirv" } },
      view: { file: shown && summary.shaders.indexOf(shown) },
      preview: preview.value,
    };
    openDraft(newDraft({ ...work, origin: "own", editedAt: Date.now() }), "the output as the source");
  } catch (error) {
    warn("reuse", `The output cannot be opened: ${messageOf(error)}.`);
  }
}
