/** The page's side of the calls: it starts a worker at the first, and replaces one that hangs or traps. */

import type { Call, Methods, Reply } from "./protocol";

/** How long, in milliseconds, any call may take. */
const PATIENCE = 20_000;
/** How long a call may take once nobody wants its answer. Letting it end is cheaper than a new, cold worker. */
const GRACE = 1_000;

/** A worker could not be had, or was lost during a call. Neither is the fault of what it was given. */
export class Crash extends Error {}

/**
 * Runs a method in the worker, after the calls before it. Aborting `superseded` says that the answer is no longer
 * worth a long wait. Rejects with a `Crash`, or with an `Error` in the worker's words.
 */
export type Caller<S extends Methods<S>> = <M extends keyof S>(
  method: M,
  parameters: Parameters<S[M]>,
  superseded?: AbortSignal,
) => Promise<ReturnType<S[M]>>;

/** Messages call the worker `name`. `load` gets what it needs to start. */
export function connect<S extends Methods<S>>(
  name: string,
  create: () => Worker,
  load?: () => Promise<unknown>,
): Caller<S> {
  let worker: Worker | undefined;
  /** The call before the next one. It never rejects. */
  let queue: Promise<unknown> = Promise.resolve();

  const start = async (): Promise<Worker> => {
    const first = await load?.().catch((cause: unknown) => {
      throw new Crash(`${name} could not be loaded (${String(cause)})`);
    });
    const started = create();
    started.postMessage(first);
    return started;
  };
  return (method, parameters, superseded) => {
    const result = queue.then(async () => {
      worker ??= await start();
      const reply = await exchange<S>(worker, { method, parameters }, superseded);
      if (reply.outcome === "done") return reply.value as ReturnType<S[typeof method]>;
      if (reply.outcome === "refused") throw new Error(reply.message);
      worker.terminate();
      worker = undefined;
      throw new Crash(`${name} stopped (${reply.message})`);
    });
    queue = result.catch(() => undefined);
    return result;
  };
}

/** Loads wasm once, so that a new worker needs no download. After a failure the next call tries again. */
export function wasmAt(url: string): () => Promise<WebAssembly.Module> {
  let module: Promise<WebAssembly.Module> | undefined;
  const download = async (): Promise<WebAssembly.Module> => {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return WebAssembly.compile(await response.arrayBuffer());
  };
  return () =>
    (module ??= download().catch((error: unknown) => {
      module = undefined;
      throw error;
    }));
}

async function exchange<S>(target: Worker, message: Call<S>, superseded?: AbortSignal): Promise<Reply> {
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
