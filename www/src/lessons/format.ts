/** Reads a lesson's Markdown, which `docs/lessons.md` describes. Mistakes are thrown as errors in plain words. */

import { lexer, type MarkedToken } from "marked";
import type { Options, Preview, Program, View } from "../generated/compiler";
import { type Condition, type Count, readCondition, readCount } from "./conditions";

/** What the page is set to. */
export interface Scene {
  program: Program;
  view: View;
  preview?: Preview;
}

/** A question about `answered`, which is the scene once the reader has made a guess. */
export interface Prediction {
  kind: "predict";
  answered: Scene;
  choices: { label: string; isRightIf: Condition }[];
  /** In place of choices, the reader gives this number. */
  count?: Count;
}

export interface Task {
  kind: "task";
  /** One way to meet the goals. */
  answered: Scene;
  goals: Condition[];
}

export interface Part {
  title: string;
  scene: Scene;
  text: MarkedToken[];
  exercise?: Prediction | Task;
  /** What is shown once the exercise is answered. */
  explanation: MarkedToken[];
  /** What the text says of a scene. */
  claims: { scene: Scene; condition: Condition }[];
}

export interface Lesson {
  title: string;
  parts: Part[];
}

export function readLesson(markdown: string): Lesson {
  const lesson: Lesson = { title: "", parts: [] };
  for (const token of lexer(markdown) as MarkedToken[]) {
    const part = lesson.parts.at(-1);
    if (token.type === "heading" && token.depth === 1) lesson.title = token.text;
    else if (token.type === "heading" && token.depth === 2) {
      const scene = part?.exercise?.answered ??
        part?.scene ?? { program: { files: [], options: {} }, view: {} };
      lesson.parts.push({ title: token.text, scene, text: [], explanation: [], claims: [] });
    } else if (token.type === "space") continue;
    else if (!part) throw new Error("a lesson's text comes after a heading that starts with `##`");
    else if (token.type !== "code" || !readBlock(part, token.lang ?? "", token.text))
      (part.exercise ? part.explanation : part.text).push(token);
  }
  if (!lesson.parts[0]?.scene.program.files[0])
    throw new Error("a lesson's first part needs a file to compile");
  return lesson;
}

/** Returns false for a block that is only there to be read. */
function readBlock(part: Part, info: string, text: string): boolean {
  const [kind, name] = info.split(/\s+/);
  const lines = text.split("\n").filter((line) => line.trim());
  if (name) part.scene = withFile(part.scene, name, `${text}\n`);
  else if (kind === "page")
    part.scene = withSettings({ program: { ...part.scene.program, options: {} }, view: {} }, text);
  else if (kind === "predict" || kind === "task") part.exercise = readExercise(kind, part.scene, lines);
  else if (kind === "shows") {
    const scene = part.exercise?.answered ?? part.scene;
    part.claims.push(...lines.map((line) => ({ scene, condition: readCondition(line) })));
  } else return false;
  return true;
}

function readExercise(kind: "predict" | "task", scene: Scene, lines: string[]): Prediction | Task {
  const prediction: Prediction = { kind: "predict", answered: scene, choices: [] };
  const goals: Condition[] = [];
  for (const line of lines) {
    const [, word, rest = ""] = /^(\S+) (.*)/.exec(line) ?? [];
    const [left = "", right] = rest.split(" => ");
    if (word === "then") prediction.answered = withSettings(prediction.answered, rest);
    else if (word === "replace")
      prediction.answered = withEdit(prediction.answered, left.replace(/ =>$/, ""), right ?? "");
    else if (word === "-" && right) prediction.choices.push({ label: left, isRightIf: readCondition(right) });
    else if (word === "count") prediction.count = readCount(rest);
    else if (word === "goal") goals.push(readCondition(rest));
    else throw new Error(`this line of a \`${kind}\` block means nothing: \`${line}\``);
  }
  if (kind === "task" ? goals.length === 0 : prediction.choices.length === 0 && !prediction.count)
    throw new Error(`a \`${kind}\` block has nothing to check`);
  return kind === "task" ? { kind, answered: prediction.answered, goals } : prediction;
}

function withFile(scene: Scene, name: string, text: string): Scene {
  const files = [...scene.program.files.filter((file) => file.name !== name), { name, text }];
  return { ...scene, program: { ...scene.program, files } };
}

function withEdit(scene: Scene, old: string, replacement: string): Scene {
  const unescaped = (text: string): string => text.replaceAll("\\n", "\n");
  const file = scene.program.files.find(({ text }) => text.includes(unescaped(old)));
  if (!file) throw new Error(`no file has \`${old}\` to replace`);
  const text = file.text.replace(unescaped(old), () => unescaped(replacement));
  const files = scene.program.files.map((other) => (other === file ? { ...file, text } : other));
  return { ...scene, program: { ...scene.program, files } };
}

function withSettings({ program, view, preview }: Scene, json: string): Scene {
  const settings = JSON.parse(json) as { options?: Options; view?: View; preview?: Preview };
  return {
    program: { ...program, options: { to: "spirv", ...program.options, ...settings.options } },
    view: { ...view, ...settings.view },
    preview: settings.preview ? { ...preview, ...settings.preview } : preview,
  };
}
