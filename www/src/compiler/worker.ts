/** The worker's entry. */

import initialize from "../../wasm/shaderlens_core";
import type { Call, Reply } from "./protocol";
import { Service } from "./service";

const started = new Promise<Service>((resolve) => {
  onmessage = ({ data: module }: MessageEvent<WebAssembly.Module>) => {
    resolve(initialize({ module_or_path: module }).then(() => new Service()));
    onmessage = async ({ data: call }: MessageEvent<Call>) => postMessage(await answer(call));
  };
});

async function answer({ method, parameters }: Call): Promise<Reply> {
  try {
    const service = await started;
    const run = service[method].bind(service) as (...parameters: unknown[]) => unknown;
    return { outcome: "done", value: run(...parameters) };
  } catch (error) {
    // The compiler refuses with a plain `Error`. A panic, or the end of the stack or memory, is of another class.
    const isRefusal = error instanceof Error && error.constructor === Error;
    return isRefusal
      ? { outcome: "refused", message: error.message }
      : { outcome: "trapped", message: String(error) };
  }
}
