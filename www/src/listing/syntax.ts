/** Colours for GLSL and SPIR-V text. They go by the look of a word, whatever the version. */

export type TokenKind =
  | "comment"
  | "directive"
  | "keyword"
  | "type"
  | "builtin"
  | "function"
  | "number"
  | "string"
  | "name"
  | "punctuation";

/** The first rule whose sticky pattern matches gives a token its kind. */
export type Syntax = readonly (readonly [TokenKind, RegExp])[];

export interface Token {
  start: number;
  text: string;
  kind: TokenKind | undefined;
}

function words(list: string): RegExp {
  return new RegExp(`(?:${list.trim().replace(/\s+/g, "|")})\\b`, "y");
}

const GLSL_KEYWORDS = words(`
  attribute break buffer case centroid coherent const continue default discard do else flat for highp if in inout
  invariant layout lowp mediump noperspective out patch precise precision readonly restrict return sample shared
  smooth struct subroutine switch uniform varying volatile while writeonly`);

const GLSL_TYPES = words(String.raw`
  void bool u?int float double (?:u?int|float)\d+_t atomic_uint (?:[biud]|[iuf]\d+)?vec[234]
  (?:d|f\d+)?mat[234](?:x[234])? sampler(?:Shadow)? [iu]?subpassInput(?:MS)?
  [iu]?(?:sampler|image|texture)(?:[123]D|Cube|Buffer|ExternalOES)(?:Rect|MS)?(?:Array)?(?:Shadow)?(?!\s*\()`);

export const GLSL: Syntax = [
  ["directive", /#\s*\w*/y],
  ["string", /"[^"]*"?/y],
  ["number", /(?:true|false)\b|0x\w*|\.?\d(?:e[+-]|[\w.])*/iy],
  ["keyword", GLSL_KEYWORDS],
  ["type", GLSL_TYPES],
  ["builtin", /gl_\w*/y],
  ["function", /\w+(?=\s*\()/y],
  ["name", /\w+/y],
  ["punctuation", /[!-/:-@[-^`{-~]/y],
];

export const SPIRV: Syntax = [
  ["comment", /;.*/y],
  ["string", /"(?:\\.|[^"\\])*"?/y],
  ["type", /OpType\w+/y],
  ["keyword", /Op(?:Label|Function(?:End)?|Branch\w*|Switch|\w+Merge|Return\w*|Kill|Unreachable|Phi)\b/y],
  ["function", /Op[A-Z]\w*/y],
  ["name", /%[\w.]+/y],
  ["number", /-?\d(?:[ep][+-]|[\w.])*/y],
  ["builtin", /\w+/y],
  ["punctuation", /[=|]/y],
];

/** Whatever no rule takes: a run of spaces, or else one character, never half of one. */
const REST = /\s+|[^]/uy;

/** The token that starts at `start` in `line`. */
export function tokenAt(syntax: Syntax, line: string, start: number): Token {
  for (const [kind, pattern] of syntax) {
    pattern.lastIndex = start;
    if (pattern.test(line)) return { start, text: line.slice(start, pattern.lastIndex), kind };
  }
  REST.lastIndex = start;
  return { start, text: REST.exec(line)?.[0] ?? "", kind: undefined };
}
