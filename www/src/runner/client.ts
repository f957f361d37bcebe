/** Calls what runs shaders. Each job has a worker of its own, so that a slow one holds up no other. */

import { connect } from "../workers/connect";
import type { RunService } from "./service";

const create = (): Worker => new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });

export const callChecker = connect<RunService>("the check", create, () => "full");
export const callInterpreter = connect<RunService>("the interpreter", create, () => "full");
export const callGpu = connect<RunService>("WebGL", create, () => "full");
