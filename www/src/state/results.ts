/** Keeps the compiler's answers up with the workspace. Edits made during a compile are served by one more. */

import { batch, computed, signal } from "@preact/signals";
import { call } from "../compiler/client";
import type { Query, Report } from "../compiler/service";
import type { Catalog, Problem, Program } from "../generated/compiler";
import { Crash } from "../workers/connect";
import { follow } from "./following";
import { messageOf } from "./notices";
import {
  activeIndex,
  chosenStep,
  generation,
  outputView,
  panel,
  program,
  shownEntry,
  structure,
} from "./workspace";

interface Question {
  program: Program;
  query: Query;
  generation: number;
}

export interface Answer extends Question, Report {}

export const catalog = signal<Catalog | undefined>(undefined);
/** The answer about the text in the editor, errors and all. */
export const latest = signal<Answer | undefined>(undefined);
/** The same if it has no errors, or else the answer about the last text that compiled. */
export const compiled = signal<Answer | undefined>(undefined);
/** Why there is no latest answer. */
export const failure = signal<string | undefined>(undefined);

export const isBusy = signal(true);

/** The place in the pipeline of the shader that `answer` shows. */
export function shaderIndex(answer: Answer | undefined): number {
  return answer?.shader ? answer.summary.shaders.indexOf(answer.shader) : -1;
}

export const isStale = computed(() => compiled.value !== latest.value);
export const problems = computed((): readonly Problem[] =>
  failure.value
    ? [{ severity: "error", message: failure.value, notes: [] }]
    : (latest.value?.summary.problems ?? []),
);
export const errorCount = computed(
  () => problems.value.filter(({ severity }) => severity === "error").length,
);

export function keepCompiling(): void {
  // This starts the download while the first shader is still being found. A failure shows at the first compile.
  loadCatalog().catch(() => undefined);
  follow(ask, answer, () => (isBusy.value = false));
}

function ask(): Question | undefined {
  if (generation.value === 0) return undefined;
  isBusy.value = true;
  const query: Query = {
    // An included file has no tree of its own, so the panes stay with the shader that they had.
    files: [activeIndex.value, latest.peek()?.shader?.file ?? 0],
    entry: shownEntry.value,
    step: chosenStep.value,
    output: outputView.value,
    wantsReflection: panel.value === "reflection",
    wantsFlow: structure.value === "flow",
    wantsCounts: panel.value === "counts",
  };
  return { program: program.value, query, generation: generation.value };
}

async function loadCatalog(): Promise<void> {
  catalog.value ??= await call("catalog", []);
}

async function answer(question: Question, superseded: AbortSignal): Promise<void> {
  let now: Answer | undefined;
  let why: string | undefined;
  try {
    await loadCatalog();
    now = await inspect(question, superseded);
  } catch (error) {
    if (superseded.aborted) return;
    why = messageOf(error);
    if (error instanceof Crash) why += ". Your text is safe, and the next edit tries again";
  }
  const good = now && !now.summary.failed ? now : await lastGood(question, superseded);
  batch(() => {
    latest.value = now;
    compiled.value = good;
    failure.value = why;
  });
}

async function inspect(question: Question, superseded: AbortSignal): Promise<Answer> {
  return { ...question, ...(await call("inspect", [question.program, question.query], superseded)) };
}

/** Asks the question of the last files that compiled, so that passes and targets can be explored despite errors. */
async function lastGood(question: Question, superseded: AbortSignal): Promise<Answer | undefined> {
  const good = compiled.peek();
  const { files, options } = question.program;
  if (good?.generation !== question.generation || good.program.files.length !== files.length)
    return undefined;
  const isSameQuery = JSON.stringify(good.query) === JSON.stringify(question.query);
  for (const tried of new Set([options, good.program.options])) {
    if (isSameQuery && tried === good.program.options) return good;
    const old = { ...question, program: { files: good.program.files, options: tried } };
    const again = await inspect(old, superseded).catch(() => undefined);
    if (again && !again.summary.failed) return again;
  }
  return good;
}
