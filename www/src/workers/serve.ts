/** A worker's side of the calls. */

import {
  type Call,
  isRefusal,
  LACKS,
  type Methods,
  type ModuleName,
  type Reply,
  type Supply,
} from "./protocol";

/** Answers calls with the methods of `service`. Only a worker that asks for modules needs `install`. */
export function serve<S extends Methods<S>>(service: S, install?: (supply: Supply) => Promise<void>): void {
  const answer = async ({ method, parameters, supply }: Call<S>): Promise<Reply> => {
    if (supply) await install?.(supply);
    return { outcome: "done", value: service[method](...(parameters as never[])) };
  };
  onmessage = async ({ data }: MessageEvent<Call<S>>) => postMessage(await answer(data).catch(failure));
}

function failure(error: unknown): Reply {
  if (!isRefusal(error)) return { outcome: "trapped", message: String(error) };
  return error.name === LACKS
    ? { outcome: "lacks", message: error.message as ModuleName }
    : { outcome: "refused", message: error.message };
}
