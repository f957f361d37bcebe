/** Adding, renaming and removing the files of the program. */

import { call } from "../compiler/client";
import type { File, ShaderSummary } from "../generated/compiler";
import { languageOfName } from "../listing/syntax";
import { notify } from "./notices";
import {
  activeFile,
  activeIndex,
  changeActiveFile,
  files,
  generation,
  options,
  origin,
  readingOf,
  setFiles,
  setOptions,
  UNNAMED,
} from "./workspace";

/** `name`, or the like of it that no file of `others` has. */
function freeName(name: string, others: readonly File[]): string {
  const taken = new Set(others.map((file) => file.name));
  let free = name;
  for (let number = 2; taken.has(free); number++) free = name.replace(/(?=\.[^/]*$)|$/, `-${number}`);
  return free;
}

export function addFiles(added: readonly File[]): void {
  if (added.length === 0) return;
  const all = [...files.value];
  for (const file of added) all.push({ ...file, name: freeName(file.name, all) });
  setFiles(all, all.length - 1);
}

/** Adds an empty shader that is named like the active file, and has the given `#version`. */
export function addStage(stage: string, version: string | undefined): void {
  const text = `${version ? `#version ${version}\n\n` : ""}void main() {\n}\n`;
  addFiles([{ name: `${activeFile.value.name.replace(/\.[^/]*$/, "")}.${stage}`, text }]);
}

export function renameActiveFile(name: string): void {
  if (name === "" || name === activeFile.value.name) return;
  changeActiveFile({ name: freeName(name, files.value.toSpliced(activeIndex.value, 1)) });
}

export function removeActiveFile(): void {
  const [removed, index] = [activeFile.value, activeIndex.value];
  setFiles(files.value.toSpliced(index, 1));
  const removedFrom = generation.value;
  const restore = (): void => {
    if (generation.value !== removedFrom) addFiles([removed]);
    else
      setFiles(
        files.value.toSpliced(index, 0, { ...removed, name: freeName(removed.name, files.value) }),
        index,
      );
  };
  notify({
    topic: `removed ${removed.name}`,
    text: `Removed ${removed.name}`,
    action: { label: "Undo", run: restore },
  });
}

/**
 * Text that replaces a lone example or link is another shader, so the file is named anew for that one's stage or
 * language. The user's own file keeps its name, unless that now gives the wrong language.
 */
export function replaceActiveText(text: string): void {
  const [isOwn, unnamed] = [origin.value === "own", { ...UNNAMED, text }];
  if (isOwn || files.value.length > 1) changeActiveFile({ text });
  else setFiles([unnamed]);
  const file = activeFile.value;
  const nameFor = (shader: ShaderSummary | undefined): void => {
    if (!shader || activeFile.value !== file) return;
    const extension = { GLSL: shader.stage, "SPIR-V": "spvasm", WGSL: "wgsl" }[shader.source];
    if (file !== unnamed && languageOfName(file.name) === languageOfName(`.${extension}`)) return;
    changeActiveFile({ name: `${file.name.replace(/\.[^/]*$/, "")}.${extension}`, role: undefined });
    if (options.value.entries) setOptions({ entries: undefined });
  };
  // If the compiler fails here, it fails in the compile that follows too, which says so.
  if (files.value.length === 1)
    call("firstShader", [{ files: [unnamed], options: readingOf(options.value) }]).then(
      nameFor,
      () => undefined,
    );
}
