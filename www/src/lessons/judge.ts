/** Decides a lesson's conditions by compiling, in workers that the panes do not wait for. */

import { connectCompiler } from "../compiler/client";
import type { Report } from "../compiler/service";
import { connectRunner } from "../runner/client";
import { type Condition, type Count, occurrences, type Subject } from "./conditions";
import type { Scene } from "./format";

const callCompiler = connectCompiler();
const callRunner = connectRunner("the lesson's check");

/** False also where there is no such text, so that a shader with errors "lacks" nothing. */
export async function holds(condition: Condition, scene: Scene): Promise<boolean> {
  const found = await count(condition, scene);
  return found !== undefined && found >= condition.least && found <= condition.most;
}

export async function count(what: Count, scene: Scene): Promise<number | undefined> {
  const text = await textOf(what.subject, scene);
  return text === undefined ? undefined : occurrences(text, what);
}

async function textOf({ name, step = "parse" }: Subject, scene: Scene): Promise<string | undefined> {
  const { program, view } = scene;
  if (name === "source") return program.files.map(({ text }) => text).join("");
  const output = name === "after" ? "step" : name === "diff" ? name : "result";
  const query = { files: [view.file ?? 0], step: { name: step, repeat: 0 }, output } as const;
  const report = await callCompiler("inspect", [program, { ...query, files: [...query.files] }]);
  if (name === "problems") return report.summary.problems.map(({ message }) => `${message}\n`).join("");
  if (report.summary.failed) return undefined;
  if (name === "tree") return report.tree?.text.replace(/\t+/g, " ");
  if (name === "remarks") return report.step === undefined ? undefined : (report.remarks?.text ?? "");
  if (name === "mark") return markOf(scene, report);
  return name === "pixel" || name === "undefined" ? drawn(name, scene, report) : report.output?.text;
}

async function markOf(
  { program }: Scene,
  { options, summary, shader, step }: Report,
): Promise<string | undefined> {
  for (;;) {
    const { marks, isDone } = await callRunner("check", [{ ...program, options }]);
    const mark = marks.find((mark) => summary.shaders[mark.shader] === shader && mark.step === step);
    if (mark || isDone) return mark?.verdict;
  }
}

/** The middle pixel's four bytes, or the undefined behaviour, of a small picture of the output. */
async function drawn(
  what: "pixel" | "undefined",
  scene: Scene,
  { options, shader }: Report,
): Promise<string | undefined> {
  const [program, last] = [{ ...scene.program, options }, (shader?.steps.length ?? 1) - 1];
  for (;;) {
    const picture = await callRunner("draw", [program, { ...scene.preview, size: [9, 9] }, last]);
    if (!picture) continue;
    if ("refusal" in picture) return undefined;
    const middle = (picture.rgba.length - 4) / 2;
    return what === "pixel"
      ? picture.rgba.slice(middle, middle + 4).join(" ")
      : picture.findings.map(({ message }) => `${message}\n`).join("");
  }
}
