// Times the page's wasm module on the lists of files in a JSON file, and prints the figures as JSON, in seconds.

import { readFileSync } from "node:fs";
import { performance } from "node:perf_hooks";
import { argv, stdout } from "node:process";
import { URL } from "node:url";
import { gzipSync } from "node:zlib";

import { initSync, newCompiler } from "../../www/wasm/shaderlens_core.js";

const RUNS = 20;

const workloads = JSON.parse(readFileSync(argv[2], "utf8"));
const bytes = readFileSync(new URL("../../www/wasm/shaderlens_core_bg.wasm", import.meta.url));
let compiler;

function compile(file) {
  const summary = compiler.compile({ files: [file], options: { to: "spirv" } });
  if (summary.failed) throw new Error(summary.problems[0].message);
  return compiler.binary(0);
}

function time(work) {
  const start = performance.now();
  work();
  return (performance.now() - start) / 1000;
}

const first = time(() => {
  initSync({ module: bytes });
  compiler = newCompiler();
  compile(workloads[0][0]);
});

// Whole rounds, rather than repeats of one file, give the engine time to optimise before the last ones.
const times = workloads.map((files) => files.map(() => Infinity));
for (let run = 0; run < RUNS; run++) {
  workloads.forEach((files, workload) => {
    times[workload] = files.map((file, index) => Math.min(times[workload][index], time(() => compile(file))));
  });
}

stdout.write(JSON.stringify({ gzipped: gzipSync(bytes, { level: 9 }).length, first, times }));
