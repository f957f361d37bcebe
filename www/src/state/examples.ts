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
}

async function fetchText(name: string): Promise<string> {
  const response = await fetch(`examples/${name}`);
  if (!response.ok) throw new Error(`\`${name}\` could not be loaded (HTTP ${response.status})`);
  return response.text();
}

export async function listExamples(): Promise<Example[]> {
  return JSON.parse(await fetchText("index.json")) as Example[];
}

export async function fetchExample({
  files: names,
  options = {},
  view = {},
  preview,
}: Example): Promise<Work> {
  const files = await Promise.all(names.map(async (name) => ({ name, text: await fetchText(name) })));
  return { program: { files, options }, view, preview, origin: "example", editedAt: 0 };
}
