/** Calls the compiler in its worker. */

import { type Caller, connect } from "../workers/connect";
import { isLoaded } from "../workers/modules";
import type { Service } from "./service";

/** A compiler in a worker of its own. */
export function connectCompiler(): Caller<Service> {
  return connect<Service>(
    "the compiler",
    () => new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }),
    // The full module is the faster, so it takes over once anything has needed it.
    () => (isLoaded("full") ? "full" : "core"),
  );
}

export const call = connectCompiler();
