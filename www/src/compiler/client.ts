/** Calls the compiler in its worker. */

import wasmUrl from "../../wasm/shaderlens_core_bg.wasm?url";
import { connect, wasmAt } from "../workers/connect";
import type { Service } from "./service";

export const call = connect<Service>(
  "the compiler",
  () => new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }),
  wasmAt(wasmUrl),
);
