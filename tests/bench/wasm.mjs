// Times the jobs in a JSON file, and prints the figures as JSON, in seconds. A job that fails has no time.

import console from "node:console";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { performance } from "node:perf_hooks";
import { argv, stdout } from "node:process";
import { URL } from "node:url";
import { gzipSync } from "node:zlib";

import { compile } from "../../target/package/contents/package/index.js";
import { initSync, newCompiler } from "../../www/wasm/shaderlens_core.js";

const ROUNDS = 8;
/** In each round a job is repeated for this many milliseconds, since the engine optimises only what runs often. */
const TURN = 4;
const STAGES = { vert: "vertex", frag: "fragment", comp: "compute" };

const jobs = JSON.parse(readFileSync(argv[2], "utf8"));
const core = readFileSync(new URL("../../www/wasm/shaderlens_core_bg.wasm", import.meta.url));
// glslang prints its errors.
console.log = console.warn = () => {};
const glslang = createRequire(new URL("../../.tools/peers/", import.meta.url))("@webgpu/glslang")();
let page;

/** Each says whether it made an output. */
const COMPILERS = {
  package: async ({ name, text, options }) => (await compile({ [name]: text }, options)).ok,
  page({ name, text, options }) {
    if (!page) initSync({ module: core });
    page ??= newCompiler();
    return !page.compile({ files: [{ name, text }], options }).failed && page.binary(0);
  },
  glslang({ name, text }) {
    try {
      return glslang.compileGLSL(text, STAGES[name.split(".").at(-1)], false);
    } catch {
      return false;
    }
  },
};

async function time(job) {
  const start = performance.now();
  return (await COMPILERS[job.by](job)) ? (performance.now() - start) / 1000 : NaN;
}

const first = await time(jobs[0]);
// Whole rounds give the engine time to optimise before the last ones.
const times = jobs.map(() => Infinity);
for (let round = 0; round < ROUNDS; round++) {
  for (const [index, job] of jobs.entries()) {
    const end = performance.now() + TURN;
    while (performance.now() < end && !Number.isNaN(times[index])) {
      times[index] = Math.min(times[index], await time(job));
    }
  }
}

stdout.write(JSON.stringify({ gzipped: gzipSync(core, { level: 9 }).length, first, times }));
