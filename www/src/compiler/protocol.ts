/** The messages between the page and its worker: first the compiled wasm, then calls, each with one reply. */

import type { Service } from "./service";

export interface Call {
  method: keyof Service;
  parameters: unknown[];
}

export type Reply =
  | { outcome: "done"; value: unknown }
  /** The compiler would not take the call, and said why. */
  | { outcome: "refused"; message: string }
  /** The wasm trapped, so its memory cannot be trusted. */
  | { outcome: "trapped"; message: string };
