/** Calls the compiler in its worker, one call at a time, and replaces a worker that hangs or traps. */

import wasmUrl from "../../wasm/shaderlens_core_bg.wasm?url";
import type { Call, Reply } from "./protocol";
import type { Service } from "./service";

/** How long, in milliseconds, any call may take. */
const PATIENCE = 20_000;
/** How long a call may take once nobody wants its answer. Letting it end is cheaper than a new, cold worker. */
const GRACE = 1_000;

/** The compiler could not be had, or was lost during a call. Neither is the fault of what it was given. */
export class Crash extends Error {}

/** Compiled once, so that a new worker needs no download. */
let module: WebAssembly.Module | undefined;

let worker: Worker | undefined;
/** The call before the next one. It never rejects. */
let queue: Promise<unknown> = Promise.resolve();

/**
 * Runs a method of the worker's `Service`. Aborting `superseded` says that the answer is no longer worth a long
 * wait. Rejects with a `Crash`, or with an `Error` in the compiler's words.
 */
export function call<M extends keyof Service>(
  method: M,
  parameters: Parameters<Service[M]>,
  superseded?: AbortSignal,
): Promise<ReturnType<Service[M]>> {
  const result = queue.then(async () => {
    worker ??= start((module ??= await download()));
    const reply = await exchange(worker, { method, parameters }, superseded);
    if (reply.outcome === "done") return reply.value as ReturnType<Service[M]>;
    if (reply.outcome === "refused") throw new Error(reply.message);
    worker.terminate();
    worker = undefined;
    throw new Crash(`the compiler stopped (${reply.message})`);
  });
  queue = result.catch(() => undefined);
  return result;
}

async function download(): Promise<WebAssembly.Module> {
  try {
    const response = await fetch(wasmUrl);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return await WebAssembly.compile(await response.arrayBuffer());
  } catch (cause) {
    throw new Crash(`the compiler could not be loaded (${String(cause)})`);
  }
}

function start(compiled: WebAssembly.Module): Worker {
  const started = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  started.postMessage(compiled);
  return started;
}

async function exchange(target: Worker, message: Call, superseded?: AbortSignal): Promise<Reply> {
  const timers: number[] = [];
  const listening = new AbortController();
  const reply = await new Promise<Reply>((resolve) => {
    const giveUp = (why: string): void => resolve({ outcome: "trapped", message: why });
    const wait = (time: number): void => {
      timers.push(setTimeout(() => giveUp(`no answer within ${time / 1000} seconds`), time));
    };
    target.onmessage = ({ data }: MessageEvent<Reply>) => resolve(data);
    target.onerror = () => giveUp("its worker could not run");
    target.postMessage(message);
    wait(superseded?.aborted ? GRACE : PATIENCE);
    superseded?.addEventListener("abort", () => wait(GRACE), { signal: listening.signal });
  });
  timers.forEach(clearTimeout);
  listening.abort();
  return reply;
}
