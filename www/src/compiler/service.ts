/**
 * What the worker does for the page. Every call carries its whole program, so any call can go to a new worker.
 */

import { catalog, commandLine, Compiler, decodeLink, encodeLink } from "../../wasm/shaderlens_core";
import type {
  Catalog,
  Link,
  Listing,
  Options,
  Program,
  Reflection,
  ShaderSummary,
  Summary,
  View,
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
}

export interface Report {
  summary: Summary;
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
}

export class Service {
  readonly #compiler = new Compiler();
  readonly #catalog = catalog();
  #last: { json: string; summary: Summary } | undefined;

  catalog(): Catalog {
    return this.#catalog;
  }

  decodeLink(fragment: string): Link {
    return decodeLink(fragment);
  }

  inspect(program: Program, query: Query): Report {
    const compiler = this.#compiler;
    const summary = this.#compile(program);
    const wanted = query.files.flatMap((file) => summary.shaders.filter((shader) => shader.file === file));
    const shader = wanted[0] ?? summary.shaders[0];
    if (!shader) return { summary };

    const { file, steps } = shader;
    const namesakes = steps.flatMap(({ name }, index) => (name === query.step.name ? [index] : []));
    const step = namesakes[query.step.repeat];
    const report: Report = { summary, shader, step, tree: compiler.tree(file, step ?? 0) };
    if (summary.failed) return report;

    if (query.wantsReflection) report.reflection = compiler.reflection(file);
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
    return this.#compile(program).shaders[0]?.stage;
  }

  hash(program: Program): string | undefined {
    return this.#compile(program).hash;
  }

  /** The link's fragment, without its `#`. */
  encodeLink(program: Program, view: View, hash: string | undefined): string {
    return encodeLink({ program: this.#forTarget(program), view, hash, compiler: this.#catalog.version });
  }

  commandLine(program: Program): string {
    return commandLine(this.#forTarget(program));
  }

  #compile(program: Program): Summary {
    const json = JSON.stringify(program);
    if (this.#last?.json !== json) {
      this.#last = undefined;
      this.#last = { json, summary: this.#compiler.compile(this.#forTarget(program)) };
    }
    return this.#last.summary;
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
