/** The messages between the page and a worker: first what it needs to start, then calls, each with one reply. */

/** An object whose methods the page can call in a worker. */
export type Methods<S> = Record<keyof S, (...parameters: never[]) => unknown>;

export interface Call<S> {
  method: keyof S;
  parameters: unknown[];
}

export type Reply =
  | { outcome: "done"; value: unknown }
  /** The worker would not take the call, and said why. */
  | { outcome: "refused"; message: string }
  /** The wasm trapped, so its memory cannot be trusted. */
  | { outcome: "trapped"; message: string };
