/** Makes the output the source. */

import { call } from "../compiler/client";
import type { File } from "../generated/compiler";
import { newDraft } from "./drafts";
import { isSpirv, textExtension } from "./listings";
import { messageOf, warn } from "./notices";
import { openDraft } from "./opening";
import type { Answer } from "./results";
import { preview } from "./workspace";

/** The formats whose files are named by their stage alone. */
const GLSL = ["glsl", "preprocessed"];

export function canBeSource(format = ""): boolean {
  return GLSL.includes(format) || isSpirv(format) || format === "wgsl";
}

/** Opens every stage's output as a new draft, so that Undo or Back returns to the old source. */
export async function reuseOutput({ program, summary, shader: shown }: Answer): Promise<void> {
  const { to = "" } = program.options;
  const extension = GLSL.includes(to) ? "" : `.${textExtension(to)}`;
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
