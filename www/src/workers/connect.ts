/** The page's side of the calls: it starts a worker at the first, and replaces one that hangs or traps. */

import { loadModule } from "./modules";
import type { Call, Methods, ModuleName, Reply, Supply } from "./protocol";

/** How long, in milliseconds, any call may take. */
const PATIENCE = 20_000;
/** How long a call may take once nobody wants its answer. Letting it end is cheaper than a new, cold worker. */
const GRACE = 1_000;

/** A worker could not be had, or was lost during a call. Neither is the fault of what it was given. */
export class Crash extends Error {}
/** It was given up for want of an answer. */
export class Hang extends Crash {}

/**
 * Runs a method in the worker, after the calls before it. Aborting `superseded` says that the answer is no longer
 * worth a long wait. Rejects with a `Crash`, or with an `Error` in the worker's words.
 */
export type Caller<S extends Methods<S>> = <M extends keyof S>(
  method: M,
  parameters: Parameters<S[M]>,
  superseded?: AbortSignal,
) => Promise<ReturnType<S[M]>>;

/** Messages call the worker `name`. It is given the module that `preferred` names, and others when it asks. */
export function connect<S extends Methods<S>>(
  name: string,
  create: () => Worker,
  preferred?: () => ModuleName,
): Caller<S> {
  let worker: Worker | undefined;
  const given = new Set<ModuleName>();
  /** The call before the next one. It never rejects. */
  let queue: Promise<unknown> = Promise.resolve();

  const supply = async (module: ModuleName): Promise<Supply> => {
    const loaded = await loadModule(module).catch((cause: unknown) => {
      throw new Crash(`${name} could not be loaded (${String(cause)})`);
    });
    given.add(module);
    return { name: module, module: loaded };
  };
  const send = async (call: Call<S>, superseded?: AbortSignal, wanted?: ModuleName): Promise<unknown> => {
    const needed = wanted ?? preferred?.();
    const supplied = needed && !given.has(needed) ? await supply(needed) : undefined;
    worker ??= create();
    const reply = await exchange<S>(worker, { ...call, supply: supplied }, superseded);
    if (reply.outcome === "done") return reply.value;
    if (reply.outcome === "refused") throw new Error(reply.message);
    if (reply.outcome === "lacks" && !given.has(reply.message)) return send(call, superseded, reply.message);
    worker.terminate();
    worker = undefined;
    given.clear();
    throw new (reply.outcome === "silent" ? Hang : Crash)(`${name} stopped (${reply.message})`);
  };
  return (method, parameters, superseded) => {
    const result = queue.then(() => send({ method, parameters }, superseded));
    queue = result.catch(() => undefined);
    return result as Promise<ReturnType<S[typeof method]>>;
  };
}

async function exchange<S>(target: Worker, message: Call<S>, superseded?: AbortSignal): Promise<Reply> {
  const timers: number[] = [];
  const listening = new AbortController();
  const reply = await new Promise<Reply>((resolve) => {
    const wait = (time: number): void => {
      const message = `no answer within ${time / 1000} seconds`;
      timers.push(setTimeout(() => resolve({ outcome: "silent", message }), time));
    };
    target.onmessage = ({ data }: MessageEvent<Reply>) => resolve(data);
    target.onerror = () => resolve({ outcome: "trapped", message: "its worker could not run" });
    target.postMessage(message);
    wait(superseded?.aborted ? GRACE : PATIENCE);
    superseded?.addEventListener("abort", () => wait(GRACE), { signal: listening.signal });
  });
  timers.forEach(clearTimeout);
  listening.abort();
  return reply;
}
