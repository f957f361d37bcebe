/** The messages between the page and a worker: calls, each with one reply, and the wasm modules that they need. */

/** An object whose methods the page can call in a worker. */
export type Methods<S> = Record<keyof S, (...parameters: never[]) => unknown>;

export type ModuleName = "core" | "link" | "full" | "naga";

/** The name of the error by which a method asks for a module, whose name is the message. */
export const LACKS = "Lacks";

export interface Supply {
  name: ModuleName;
  module: WebAssembly.Module;
}

export interface Call<S> {
  method: keyof S;
  parameters: unknown[];
  /** To be installed first. */
  supply?: Supply;
}

export type Reply =
  | { outcome: "done"; value: unknown }
  /** The worker would not take the call, and said why. */
  | { outcome: "refused"; message: string }
  /** The call is to be made again, with this module. */
  | { outcome: "lacks"; message: ModuleName }
  /** The wasm trapped, so its memory cannot be trusted. */
  | { outcome: "trapped"; message: string }
  /** What the page says in the place of a worker that gave no answer in time. */
  | { outcome: "silent"; message: string };

/** The compiler takes no `undefined` in place of a list, so such keys are left out of a copy. */
export function withoutUndefined<T>(data: T): T {
  return JSON.parse(JSON.stringify(data)) as T;
}

/** The compiler refuses with a plain `Error`. A panic, or the end of the stack or memory, is of another class. */
export function isRefusal(error: unknown): error is Error {
  return error instanceof Error && error.constructor === Error;
}
