/**
 * What the worker does for the page. Every call carries its whole program, so any call can go to a new worker.
 */

import type { Compiler } from "../../wasm/shaderlens_full";
import type {
  Catalog,
  File,
  FlowGraph,
  Link,
  Listing,
  Options,
  Program,
  Reflection,
  ShaderSummary,
  Summary,
} from "../generated/compiler";
import type { Chart } from "../generated/runner";
import { isRefusal, withoutUndefined } from "../workers/protocol";
import { compilerModule, full, links } from "../workers/wasm";

export type OutputView = "result" | "step" | "diff";

/** A step by its name and the number of its like before it, which outlast a change of passes. */
export interface StepName {
  name: string;
  repeat: number;
}

/** What the panes show. Only that is printed. */
export interface Query {
  /** The first of these files that is a shader is shown, or else the first shader. */
  files: number[];
  /** Of a file with several entry points, this one is shown, or else the last. */
  entry?: string;
  step: StepName;
  output: OutputView;
  wantsReflection?: boolean;
  wantsFlow?: boolean;
  wantsCounts?: boolean;
}

export interface Report {
  summary: Summary;
  /** Those of the options that apply to the target. */
  options: Options;
  shader?: ShaderSummary;
  /** The position of the query's step among the shader's, unless it did not run. */
  step?: number;
  /** At that step, or else as parsed. */
  tree?: Listing;
  remarks?: Listing;
  /** For each step, the map of its remarks: where in the source it made changes. */
  changes?: (Uint32Array | undefined)[];
  output?: Listing;
  /** What stands beside that, if it is TGSI. */
  chart?: Chart;
  reflection?: Reflection;
  /** For TGSI, where each kind of thing is. */
  registers?: Record<string, { name: string }[]>;
  /** At the query's step if that is on the IR, or else at the first that is. */
  flow?: { step: number; graphs: FlowGraph[]; text: Listing };
  /** For each step, the instructions after it. */
  counts?: (number | undefined)[];
}

/** A program, and the compiler that holds its trace. */
interface Compiled extends Pick<Report, "summary" | "options"> {
  json: string;
  /** A compiler is of no use to another module than its own. */
  module: object;
  compiler: Compiler;
}

export class Service {
  #catalog: Catalog | undefined;
  #last: Compiled | undefined;

  catalog(): Catalog {
    return (this.#catalog ??= compilerModule().catalog());
  }

  decodeLink(fragment: string): Link {
    return links().decodeLink(fragment);
  }

  inspect(program: Program, query: Query): Report {
    const { compiler, summary, options } = this.#compile(program);
    const shader = shownShader(summary, query);
    if (!shader) return { summary, options };

    const [index, { steps }] = [summary.shaders.indexOf(shader), shader];
    const namesakes = steps.flatMap(({ name }, position) => (name === query.step.name ? [position] : []));
    const step = namesakes[query.step.repeat];
    const report: Report = { summary, options, shader, step, tree: compiler.tree(index, step ?? 0) };
    if (summary.failed) return report;

    if (query.wantsReflection) {
      report.reflection = full().reflection(compiler, index);
      report.registers = full().tgsiBindings(compiler, index);
    }
    if (query.wantsCounts) report.counts = full().instructionCounts(compiler, index);
    if (query.wantsFlow) report.flow = flowAt(compiler, index, shader, step ?? 0);
    const remarks = steps.map(({ remarkCount }, position) =>
      remarkCount > 0 ? compiler.remarks(index, position) : undefined,
    );
    report.remarks = remarks[step ?? -1];
    report.changes = remarks.map((listing) => listing?.map);
    if (query.output === "result") report.output = compiler.result(index);
    else if (step !== undefined)
      report.output = full()[query.output === "diff" ? "stepDiff" : "stepText"](compiler, index, step);
    const charted = { result: steps.length - 1, step, diff: undefined }[query.output];
    if (charted !== undefined && steps[charted]?.phase) report.chart = full().chart(compiler, index, charted);
    return report;
  }

  /** The output of the shader at this place in the pipeline as text, or `undefined` if there are errors. */
  result(program: Program, shader: number): string | undefined {
    return this.#compile(program).compiler.result(shader)?.text;
  }

  binary(program: Program, shader: number): Uint8Array | undefined {
    return this.#compile(program).compiler.binary(shader);
  }

  holdsLink(text: string): boolean {
    return full().holdsLink(text);
  }

  /** The file that holds `bytes`, a SPIR-V binary as its assembly. */
  readFile(name: string, bytes: Uint8Array): File {
    return full().readFile(name, bytes);
  }

  firstShader(program: Program): ShaderSummary | undefined {
    return this.#compile(program).summary.shaders[0];
  }

  hash(program: Program): string | undefined {
    return this.#compile(program).summary.hash;
  }

  /** The link's fragment, without its `#`. */
  encodeLink(link: Link): string {
    const whole = { ...link, program: this.#forOthers(link.program), compiler: this.catalog().version };
    return full().encodeLink(withoutUndefined(whole));
  }

  commandLine(program: Program): string {
    return compilerModule().commandLine(this.#forOthers(program));
  }

  /** The page picks entry points when none is chosen, which the command line would not. */
  #forOthers(program: Program): Program {
    const accepted = this.#forTarget(program);
    const last = this.#last?.json === JSON.stringify(program) ? this.#last : undefined;
    if (last && !last.options.recipe) delete accepted.options.recipe;
    const shaders = last?.summary.shaders ?? [];
    const entries = shaders.flatMap(({ entry, entryPoints }) =>
      entry && entryPoints.length > 1 ? entry : [],
    );
    if (entries.length > 0 && !accepted.options.entries?.length)
      accepted.options.entries = [...new Set(entries)];
    return accepted;
  }

  #compile(program: Program): Compiled {
    const json = JSON.stringify(program);
    const module = compilerModule();
    if (this.#last?.json === json && this.#last.module === module) return this.#last;
    this.#last?.compiler.free();
    this.#last = undefined;
    return (this.#last = { json, module, ...withFittingRecipe(this.#forTarget(program)) });
  }

  /** The page keeps what was chosen for another target, for when the user goes back to it. The compiler takes none. */
  #forTarget(program: Program): Program {
    const options = withoutUndefined(program.options);
    const { passes, pipeline, optimize, constants } = options;
    if (![passes?.length, pipeline?.length, optimize, constants?.length].some(Boolean))
      return { ...program, options };

    const available = compilerModule().availablePasses({ ...program, options });
    // An unknown name stays, so that the compiler reports it.
    const stays = (name: string): boolean =>
      available.includes(name) || !this.catalog().passes.some((pass) => pass.name === name);
    if (passes) options.passes = passes.filter(stays);
    if (pipeline) options.pipeline = pipeline.filter(stays);
    if (!this.catalog().passes.some(({ name, level }) => level === "ir" && available.includes(name))) {
      delete options.optimize;
      delete options.constants;
    }
    return { ...program, options };
  }
}

type Outcome = Omit<Compiled, "json" | "module">;

/**
 * A recipe is for one text and its options. While they are others, the program is compiled without it, and the
 * page keeps it for when the user goes back. An error that comes after the mutations is theirs, and stays.
 */
function withFittingRecipe(program: Program): Outcome {
  const mutated = compile(program);
  const { recipe, ...options } = program.options;
  const { failed, shaders, problems } = mutated.summary;
  if (!recipe || !failed || shaders.some(({ steps }) => steps.some(({ mutation }) => mutation)))
    return mutated;
  mutated.compiler.free();
  const plain = compile({ ...program, options });
  if (plain.summary.failed) return plain;
  const cause = problems.find(({ severity }) => severity === "error")?.message ?? "";
  const notes = [{ message: "undo the change to have them back, or drop or renew them under Hunt, Mutate" }];
  plain.summary.problems.unshift({
    severity: "warning",
    message: `the mutations are set aside, since ${cause}`,
    notes,
  });
  return plain;
}

function compile(program: Program): Outcome {
  const compiler = compilerModule().newCompiler();
  try {
    return { compiler, summary: compiler.compile(program), options: program.options };
  } catch (error) {
    if (isRefusal(error)) compiler.free();
    throw error;
  }
}

function shownShader({ shaders }: Summary, { files, entry }: Query): ShaderSummary | undefined {
  const file = files.find((wanted) => shaders.some((shader) => shader.file === wanted)) ?? shaders[0]?.file;
  const own = shaders.filter((shader) => shader.file === file);
  return own.find((shader) => shader.entry === entry) ?? own.at(-1);
}

function flowAt(compiler: Compiler, index: number, { steps }: ShaderSummary, from: number): Report["flow"] {
  const step = steps.findIndex(({ level }, position) => level === "ir" && position >= from);
  if (step < 0) return undefined;
  const [graphs, text] = [full().flowGraphs(compiler, index, step), full().stepText(compiler, index, step)];
  return graphs && text && { step, graphs, text };
}
