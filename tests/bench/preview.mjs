// Times the interpreter in wasm on the programs in a JSON file, and prints the processor's seconds as JSON.

import { readFileSync } from "node:fs";
import { argv, cpuUsage, stdout } from "node:process";
import { URL } from "node:url";

import { Runner, initSync } from "../../www/wasm/shaderlens_full.js";

const RUNS = 8;
const PATIENCE_MILLISECONDS = 1e6;

const { side, programs } = JSON.parse(readFileSync(argv[2], "utf8"));
initSync({ module: readFileSync(new URL("../../www/wasm/shaderlens_full_bg.wasm", import.meta.url)) });

function time(runner) {
  runner.setPreview({ size: [side, side] });
  const start = cpuUsage();
  const picture = runner.draw(PATIENCE_MILLISECONDS);
  const { user, system } = cpuUsage(start);
  if ("refusal" in picture) throw new Error(picture.refusal);
  return (user + system) / 1e6;
}

const times = programs.map((files) => {
  const runner = new Runner({ files, options: { to: "spirv" } });
  return Math.min(...Array.from({ length: RUNS }, () => time(runner)));
});
stdout.write(JSON.stringify(times));
