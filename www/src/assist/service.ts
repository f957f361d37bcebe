/** What the editor's worker does for the page. It is not the compiler's, so that no keystroke waits for it. */

import type { Hover, Suggestion } from "../generated/assist";
import type { Program, SourceRange } from "../generated/compiler";
import { full } from "../workers/wasm";

/** An offset in one of a program's files. */
export type Place = [program: Program, file: number, offset: number];

export const assistService = {
  hover: (...place: Place): Hover | undefined => full().hover(...place),
  definition: (...place: Place): SourceRange | undefined => full().definition(...place),
  complete: (...place: Place): Suggestion[] => full().complete(...place),
};
