/** A worker's side of the calls. */

import type { Call, Methods, Reply } from "./protocol";

/** Answers calls with the methods of what `start` makes from the first message. */
export function serve<S extends Methods<S>>(start: (first: never) => S | Promise<S>): void {
  onmessage = ({ data: first }: MessageEvent<unknown>) => {
    const started = start(first as never);
    onmessage = async ({ data: call }: MessageEvent<Call<S>>) => postMessage(await answer(started, call));
  };
}

async function answer<S extends Methods<S>>(started: S | Promise<S>, call: Call<S>): Promise<Reply> {
  try {
    const service = await started;
    return { outcome: "done", value: service[call.method](...(call.parameters as never[])) };
  } catch (error) {
    // The compiler refuses with a plain `Error`. A panic, or the end of the stack or memory, is of another class.
    const isRefusal = error instanceof Error && error.constructor === Error;
    return isRefusal
      ? { outcome: "refused", message: error.message }
      : { outcome: "trapped", message: String(error) };
  }
}
