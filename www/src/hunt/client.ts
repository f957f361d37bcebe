/** Calls the hunting workers: one that stays for short jobs, and one for the length of each long job. */

import { type Caller, connect } from "../workers/connect";
import { withoutUndefined } from "../workers/protocol";
import type { HuntService } from "./service";

export type Hunter = Caller<HuntService>;

function connectHunter(onCreate?: (worker: Worker) => void): Hunter {
  const create = (): Worker => {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    onCreate?.(worker);
    return worker;
  };
  const call = connect<HuntService>("the compiler", create, () => "full");
  return (method, parameters, superseded) => call(method, withoutUndefined(parameters), superseded);
}

export const callHunter = connectHunter();

/** Lends `job` a worker, whose memory goes back to the browser afterwards. */
export async function withHunter<T>(job: (call: Hunter) => Promise<T>): Promise<T> {
  let worker: Worker | undefined;
  try {
    return await job(connectHunter((created) => (worker = created)));
  } finally {
    worker?.terminate();
  }
}
