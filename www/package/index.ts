/**
 * shaderlens for browsers and Node. Errors in a shader are among a result's problems. A function rejects only when
 * its arguments make no sense, with an `Error` in plain words.
 */

import type { Compiler } from "../wasm/shaderlens_full.js";
import type { Link, PassInfo, Problem, Program, StepSummary } from "../src/generated/compiler.js";
import { type Engine, withEngine } from "./engine.js";
import { resultOf } from "./problems.js";
import type { Compiled, Files, Inputs, Options, Output, Ran, Step, Traced } from "./types.js";

export type { Link, PassInfo, Reflection } from "../src/generated/compiler.js";
export type * from "./types.js";

/** Compiles a program. With `reflect`, each output also describes its interface. */
export function compile(files: Files, options: Options & { reflect?: boolean } = {}): Promise<Compiled> {
  return withEngine((engine) => {
    const { reflect = false, ...flags } = options;
    const program = programOf(engine, files, flags);
    const { problems, outputs } = engine.compileOnce(program, reflect) as {
      problems: Problem[];
      outputs: (Omit<Output, "file"> & { file: number })[];
    };
    const named = outputs.map((output) => ({ ...output, file: nameOf(program, output.file) }));
    return { ...resultOf(problems, program.files), outputs: named };
  });
}

/** Compiles a program, to SPIR-V unless told otherwise, and gives each step that was taken. */
export function trace(files: Files, options: Options = {}): Promise<Traced> {
  return withEngine((engine) => {
    const program = programOf(engine, files, { ...options, to: options.to ?? "spirv" });
    const compiler = engine.newCompiler();
    try {
      const { problems, shaders } = compiler.compile(program);
      const stages = shaders.map(({ file, stage, entry, steps }, shader) => ({
        file: nameOf(program, file),
        stage,
        entry,
        steps: steps.map((step, index) => describe(engine, compiler, step, [shader, index])),
      }));
      return { ...resultOf(problems, program.files), stages };
    } finally {
      compiler.free();
    }
  });
}

/** Runs a program in the interpreter: as it is written, or after the passes that `options` ask for. */
export function run(files: Files, inputs: Inputs = {}, options?: Options): Promise<Ran> {
  return withEngine((engine) => {
    const program = programOf(engine, files, options ? { ...options, to: options.to ?? "spirv" } : {});
    const uniforms = Object.entries(inputs.uniforms ?? {}).map(([name, value]) => [
      name,
      typeof value === "object" ? Array.from(value) : [Number(value)],
    ]);
    const given = {
      ...inputs,
      uniforms: Object.fromEntries(uniforms) as object,
      textures: inputs.textures ?? {},
    };
    const { problems, picture, json } = engine.runOnce(program, given) as Pick<Ran, "picture"> & {
      problems: Problem[];
      json?: string;
    };
    return { ...resultOf(problems, program.files), picture, ...(JSON.parse(json ?? "{}") as object) };
  });
}

/** A link that opens the program in the page at `baseUrl`. */
export function share(files: Files, options: Options, baseUrl: string): Promise<string> {
  return withEngine((engine) => {
    const program = programOf(engine, files, { ...options, to: options.to ?? "spirv" });
    return `${baseUrl.replace(/#.*/s, "")}#${engine.encodeLink({ program, compiler: engine.catalog().version })}`;
  });
}

/** All that a link holds, with its program as `compile` takes it. `url` may be only the fragment. */
export function openLink(
  url: string,
): Promise<{ files: Record<string, string>; options: Options; link: Link }> {
  return withEngine((engine) => {
    const link = engine.decodeLink(url);
    const { files, options } = link.program;
    const roles = files.flatMap(({ name, role }) => (role ? [[name, role]] : []));
    return {
      files: Object.fromEntries(files.map(({ name, text }) => [name, text])),
      options: {
        ...(options as Options),
        ...(roles.length > 0 && { roles: Object.fromEntries(roles) as Options["roles"] }),
      },
      link,
    };
  });
}

/** Every pass, in the order in which they run. */
export function passes(): Promise<PassInfo[]> {
  return withEngine((engine) => engine.catalog().passes);
}

function programOf(engine: Engine, files: Files, { roles = {}, ...options }: Options): Program {
  // The compiler would pass over a misspelt option in an object, and takes no `undefined` for a list.
  const given = Object.entries<unknown>(options).filter(([, value]) => value !== undefined);
  const unknown = given.find(([name]) => !Object.hasOwn(OPTIONS, name));
  if (unknown)
    throw new Error(`there is no option \`${unknown[0]}\`; there are ${Object.keys(OPTIONS).join(", ")}`);
  const read = ([name, content]: [string, Files[string]]): Program["files"][number] => ({
    ...(typeof content === "string"
      ? { name, text: content }
      : engine.readFile(name, new Uint8Array(content.buffer, content.byteOffset, content.byteLength))),
    role: Object.hasOwn(roles, name) ? roles[name] : undefined,
  });
  if (typeof files !== "object") throw new Error('files are given by name, as in { "a.frag": text }');
  return { files: Object.entries(files).map(read), options: Object.fromEntries(given) };
}

const OPTIONS: Record<keyof Options, true> = {
  to: true,
  glslVersion: true,
  target: true,
  fromVersion: true,
  dialect: true,
  defines: true,
  includeDirs: true,
  debug: true,
  optimize: true,
  constants: true,
  entries: true,
  recipe: true,
  preset: true,
  passes: true,
  skip: true,
  pipeline: true,
  roles: true,
};

function nameOf({ files }: Program, file: number): string {
  return files[file]?.name ?? "";
}

function describe(engine: Engine, compiler: Compiler, step: StepSummary, at: [number, number]): Step {
  const { name, level, changed, milliseconds, sizeAfter: size } = step;
  const remarks = (compiler.remarks(...at)?.text ?? "").split("\n").slice(0, -1);
  const texts = changed && {
    text: engine.stepText(compiler, ...at)?.text,
    diff: engine.stepDiff(compiler, ...at)?.text,
  };
  return { name, level, changed, milliseconds, size, remarks, ...texts };
}
