/** The explanations, which are fetched when the first is wanted. */

import type { Assembly } from "../listing/syntax";
import { lazy } from "../widgets/lazy";

export const Explanation = lazy(async () => (await import("./Explanation")).Explanation);

/** What a line is about, the most telling first: in SPIR-V a library's instruction, and then the opcode. */
export function namesInInstruction(language: Assembly, line: string): (string | undefined)[] {
  if (language === "tgsi") return [/\w+?(?=(?:_SAT)?(?:_PRECISE)?\b)/.exec(line)?.[0]];
  const [, opcode, operand] = /^\s*(?:%\S+\s*=\s*)?(Op\w+)(?: %\S+ %\S+ (\w+))?/.exec(line) ?? [];
  return [opcode === "OpExtInst" ? operand : undefined, opcode];
}
