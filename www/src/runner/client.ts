/** Calls what runs shaders. Each job has a worker of its own, so that a slow one holds up no other. */

import { type Caller, connect } from "../workers/connect";
import type { RunService } from "./service";

/** Messages call the worker `name`. */
export function connectRunner(name: string): Caller<RunService> {
  const create = (): Worker => new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  return connect<RunService>(name, create, () => "full");
}

export const callChecker = connectRunner("the check");
export const callInterpreter = connectRunner("the interpreter");
export const callGpu = connectRunner("WebGL");
