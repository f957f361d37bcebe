/** Colours for shader text. They go by the look of a word, whatever the version. */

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

const GLSL: Syntax = [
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

const SPIRV: Syntax = [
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

/** WGSL, MSL and HLSL are near enough to GLSL to need only more words. */
const C_LIKE: Syntax = [
  ["directive", /@\w+|\[\[\w+|\]\](?=[\s,;){]|$)/y],
  [
    "keyword",
    words(`alias break cbuffer constant continuing device diagnostic enable fn fragment groupshared kernel let loop
      namespace override register requires static thread threadgroup typedef using var vertex`),
  ],
  [
    "type",
    words(String.raw`[fiu](?:16|32|64) (?:vec[234]|mat[234]x[234])[fhiu]? array atomic ptr sampler_comparison texture_\w+
      (?:packed_)?(?:bool|u?int|float|half)[234](?:x[234])? (?:RW)?(?:Texture\w+|ByteAddressBuffer) Sampler\w+`),
  ],
  ...GLSL,
];

const TGSI: Syntax = [
  ["directive", words("VERT FRAG PROPERTY DCL IMM(?=\\[\\d+\\]\\s[A-Z])")],
  ["keyword", words("U?IF ELSE ENDIF BGNLOOP ENDLOOP BRK CONT RET KILL(?:_IF)? END")],
  ["name", /TEMP\b|\.[xyzw]+\b/y],
  ["type", /[A-Z]+(?=\[)/y],
  ["function", /\d?[A-Z]\w*/y],
  ["number", /0x\w+|\d[\d.]*(?:e[+-]?\d+)?/y],
  ["punctuation", /[!-/:-@[-^`{-~]/y],
];

export const SYNTAXES = { glsl: GLSL, "c-like": C_LIKE, spirv: SPIRV, tgsi: TGSI };
export type Language = keyof typeof SYNTAXES;

/** The languages in which each line is one instruction. */
export type Assembly = "spirv" | "tgsi";

export function isAssembly(language: Language): language is Assembly {
  return language === "spirv" || language === "tgsi";
}

/** The colours for a source file. */
export function languageOfName(name: string): Language {
  return /\.spv(?:asm)?$/i.test(name) ? "spirv" : /\.wgsl$/i.test(name) ? "c-like" : "glsl";
}

/** Joins tokens as far as their colour stays the same, since each piece of a row is one more to lay out and paint. */
export function colouredRuns(tokens: readonly Token[]): Token[] {
  const runs: Token[] = [];
  for (const token of tokens) {
    const [last, kind] = [runs.at(-1), token.kind === "name" ? undefined : token.kind];
    if (last && (last.kind === kind || token.text.trim() === "")) last.text += token.text;
    else runs.push({ ...token, kind });
  }
  return runs;
}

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
