/** The examples in `public/examples`, which `index.json` there lists. */

import type { Options, Preview, View } from "../generated/compiler";
import type { Work } from "./workspace";

export interface Example {
  group: string;
  title: string;
  description: string;
  files: string[];
  options?: Options;
  view?: View;
  preview?: Preview;
  /** What the output pane then shows, as the tests check. */
  shows?: string[];
}

/** A file of the site. */
export async function fetchText(name: string): Promise<string> {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`\`${name}\` could not be loaded (HTTP ${response.status})`);
  return response.text();
}

export async function listExamples(): Promise<Example[]> {
  return JSON.parse(await fetchText("examples/index.json")) as Example[];
}

export async function fetchExample({
  files: names,
  options = {},
  view = {},
  preview,
}: Example): Promise<Work> {
  const files = await Promise.all(
    names.map(async (name) => ({ name, text: await fetchText(`examples/${name}`) })),
  );
  return { program: { files, options }, view, preview, origin: "example", editedAt: 0 };
}
