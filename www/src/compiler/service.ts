/**
 * What the worker does for the page. Every call carries its whole program, so any call can go to a new worker.
 */

import { catalog, commandLine, Compiler, decodeLink, encodeLink } from "../../wasm/shaderlens_core";
import type {
  Catalog,
  FlowGraph,
  Link,
  Listing,
  Options,
  Program,
  Reflection,
  ShaderSummary,
  Summary,
} from "../generated/compiler";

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
  step: StepName;
  output: OutputView;
  wantsReflection: boolean;
  wantsFlow: boolean;
  wantsCounts: boolean;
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
  reflection?: Reflection;
  /** At the query's step if that is on the IR, or else at the first that is. */
  flow?: { step: number; graphs: FlowGraph[]; text: Listing };
  /** For each step, the instructions after it. */
  counts?: (number | undefined)[];
}

export class Service {
  readonly #compiler = new Compiler();
  readonly #catalog = catalog();
  #last: { json: string; summary: Summary; options: Options } | undefined;

  catalog(): Catalog {
    return this.#catalog;
  }

  decodeLink(fragment: string): Link {
    return decodeLink(fragment);
  }

  inspect(program: Program, query: Query): Report {
    const compiler = this.#compiler;
    const { summary, options } = this.#compile(program);
    const wanted = query.files.flatMap((file) => summary.shaders.filter((shader) => shader.file === file));
    const shader = wanted[0] ?? summary.shaders[0];
    if (!shader) return { summary, options };

    const { file, steps } = shader;
    const namesakes = steps.flatMap(({ name }, index) => (name === query.step.name ? [index] : []));
    const step = namesakes[query.step.repeat];
    const report: Report = { summary, options, shader, step, tree: compiler.tree(file, step ?? 0) };
    if (summary.failed) return report;

    if (query.wantsReflection) report.reflection = compiler.reflection(file);
    if (query.wantsCounts) report.counts = compiler.instructionCounts(file);
    if (query.wantsFlow) report.flow = this.#flow(shader, step ?? 0);
    const remarks = steps.map(({ remarkCount }, index) =>
      remarkCount > 0 ? compiler.remarks(file, index) : undefined,
    );
    report.remarks = remarks[step ?? -1];
    report.changes = remarks.map((listing) => listing?.map);
    if (query.output === "result") report.output = compiler.result(file);
    else if (step !== undefined)
      report.output = compiler[query.output === "diff" ? "diff" : "text"](file, step);
    return report;
  }

  /** The output as text, or `undefined` if there are errors. */
  result(program: Program, file: number): string | undefined {
    this.#compile(program);
    return this.#compiler.result(file)?.text;
  }

  binary(program: Program, file: number): Uint8Array | undefined {
    this.#compile(program);
    return this.#compiler.binary(file);
  }

  stageOf(program: Program): string | undefined {
    return this.#compile(program).summary.shaders[0]?.stage;
  }

  hash(program: Program): string | undefined {
    return this.#compile(program).summary.hash;
  }

  /** The link's fragment, without its `#`. */
  encodeLink(link: Link): string {
    const whole = { ...link, program: this.#forTarget(link.program), compiler: this.#catalog.version };
    return encodeLink(JSON.parse(JSON.stringify(whole)) as Link);
  }

  commandLine(program: Program): string {
    return commandLine(this.#forTarget(program));
  }

  #flow({ file, steps }: ShaderSummary, from: number): Report["flow"] {
    const step = steps.findIndex(({ level }, index) => level === "ir" && index >= from);
    if (step < 0) return undefined;
    const [graphs, text] = [this.#compiler.flow(file, step), this.#compiler.text(file, step)];
    return graphs && text && { step, graphs, text };
  }

  #compile(program: Program): Pick<Report, "summary" | "options"> {
    const json = JSON.stringify(program);
    if (this.#last?.json !== json) {
      this.#last = undefined;
      const accepted = this.#forTarget(program);
      this.#last = { json, summary: this.#compiler.compile(accepted), options: accepted.options };
    }
    return this.#last;
  }

  /**
   * The page keeps what was chosen for another target, for when the user goes back to it. The compiler takes none
   * of that, nor `undefined` in place of a list.
   */
  #forTarget(program: Program): Program {
    const options = JSON.parse(JSON.stringify(program.options)) as Options;
    const { passes, pipeline, optimize, constants } = options;
    if (![passes?.length, pipeline?.length, optimize, constants?.length].some(Boolean))
      return { ...program, options };

    const available = this.#availablePasses(options);
    // An unknown name stays, so that the compiler reports it.
    const stays = (name: string): boolean =>
      available.includes(name) || !this.#catalog.passes.some((pass) => pass.name === name);
    if (passes) options.passes = passes.filter(stays);
    if (pipeline) options.pipeline = pipeline.filter(stays);
    if (!this.#catalog.passes.some(({ name, level }) => level === "ir" && available.includes(name))) {
      delete options.optimize;
      delete options.constants;
    }
    return { ...program, options };
  }

  #availablePasses({ to, glslVersion }: Options): string[] {
    const probe = new Compiler();
    const summary = probe.compile({
      files: [{ name: "empty.frag", text: "" }],
      options: { to, glslVersion },
    });
    probe.free();
    return summary.availablePasses;
  }
}
