/** The explanations, which are fetched when the first is wanted. */

import { lazy } from "../widgets/lazy";

export const Explanation = lazy(async () => (await import("./Explanation")).Explanation);

/** What a line of SPIR-V is about, the most telling first: a library's instruction, and then the opcode. */
export function namesInInstruction(line: string): (string | undefined)[] {
  const [, opcode, operand] = /^\s*(?:%\S+\s*=\s*)?(Op\w+)(?: %\S+ %\S+ (\w+))?/.exec(line) ?? [];
  return [opcode === "OpExtInst" ? operand : undefined, opcode];
}
