/** Calls what runs shaders. Each job has a worker of its own, so that a slow one holds up no other. */

import wasmUrl from "../../wasm/shaderlens_run_bg.wasm?url";
import { connect, wasmAt } from "../workers/connect";
import type { RunService } from "./service";

const load = wasmAt(wasmUrl);
const create = (): Worker => new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });

export const callChecker = connect<RunService>("the check", create, load);
export const callInterpreter = connect<RunService>("the interpreter", create, load);
export const callGpu = connect<RunService>("WebGL", create, load);
