/** Shaders for the tests and the benchmark. */

import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { deflateSync } from "node:zlib";
import type { TextFile } from "./Playground";
import { ROOT } from "./site";

const THREEJS = path.join(ROOT, "../shared/threejs");

/** Why what needs the three.js programs is skipped, if it is. */
export const withoutThreejs = !existsSync(THREEJS) && "../shared/threejs is absent";

export function threejsFile(name: string): TextFile {
  return { name, text: readFileSync(path.join(THREEJS, name), "utf8") };
}

export function threejsPrograms(): string[] {
  return readdirSync(THREEJS).flatMap((name) => (name.endsWith(".vert") ? path.basename(name, ".vert") : []));
}

/** An ES 3.00 fragment shader with an input `x` and an output `color`. */
export function fragment(body: string, declarations = ""): string {
  const head = "#version 300 es\nprecision highp float;\nin float x;\nout vec4 color;\n";
  return `${head}${declarations}\nvoid main() {\n${body}\n}\n`;
}

/** The end of a link as another release, or anyone at all, might write it. */
export function linkEnding(state: object): string {
  return `#1.${deflateSync(JSON.stringify(state)).toString("base64url")}`;
}

export function repeat(count: number, piece: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => piece(index)).join("");
}
