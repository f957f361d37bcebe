/** Files and the clipboard. */

import { call } from "../compiler/client";
import type { File as SourceFile } from "../generated/compiler";
import { messageOf, notify, warn } from "./notices";
import { forEditor } from "./workspace";

const TRANSFER = "transfer";
/** The compiler's own limit on a shader. */
const LARGEST_FILE = 16 << 20;

/** Reads all of the files as the command line does or, with a message, none. */
export async function readFiles(files: Iterable<File>): Promise<SourceFile[]> {
  try {
    return await Promise.all([...files].map(readFile));
  } catch (error) {
    warn(TRANSFER, `Nothing was opened: ${messageOf(error)}.`);
    return [];
  }
}

async function readFile(file: File): Promise<SourceFile> {
  if (file.size > LARGEST_FILE) throw new Error(`\`${file.name}\` is larger than ${LARGEST_FILE >> 20} MB`);
  const read = await call("readFile", [file.name, new Uint8Array(await file.arrayBuffer())]);
  // One zero may end a string that a program has dumped, and the compiler points it out.
  if (read.text.split("\0", 3).length > 2) throw new Error(`\`${file.name}\` is neither text nor SPIR-V`);
  return forEditor(read);
}

/** Shows the browser's file chooser, for files of the type `accept`. */
export function pickFiles(accept: string, use: (files: File[]) => void): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true, accept });
  input.onchange = () => use([...(input.files ?? [])]);
  input.click();
}

export function chooseFiles(use: (files: SourceFile[]) => void): void {
  pickFiles("", (files) => void readFiles(files).then(use));
}

export function download(name: string, content: string | Uint8Array): void {
  const blob = new Blob([typeof content === "string" ? content : content.slice()], {
    type: "application/octet-stream",
  });
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function copy(text: string, description: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    notify({ topic: TRANSFER, text: `Copied ${description}` });
  } catch {
    notify({ topic: TRANSFER, text: "This browser does not let the page use the clipboard" });
  }
}
