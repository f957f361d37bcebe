/** What the package's functions take and give. */

import type { Options as LinkOptions, Reflection } from "../src/generated/compiler.js";

export type Format =
  | "spirv"
  | "spirv-asm"
  | "glsl"
  | "wgsl"
  | "msl"
  | "hlsl"
  | "tgsi"
  | "preprocessed"
  | "ast"
  | "ast-json"
  | "reflection";

/**
 * The stages of one program and the files that they include, by name. A name's extension gives the stage and the
 * language. Bytes are a SPIR-V binary, or text in UTF-8 or UTF-16.
 */
export type Files = Record<string, string | Uint8Array | Uint32Array>;

/** The command line's flags. Without `to`, the program is only checked. */
export interface Options extends Omit<LinkOptions, "to"> {
  to?: Format;
  /** For a file whose name does not say: its stage, such as `frag`, or `include`. */
  roles?: Record<string, string>;
}

/** A place in a file. Lines and columns count from 1; `from` and `to` are offsets into the string. */
export interface Place {
  file: string;
  line: number;
  column: number;
  from: number;
  to: number;
}

export interface Problem {
  severity: "error" | "warning";
  message: string;
  place?: Place;
  notes: { message: string; place?: Place }[];
  /** An edit that probably mends it. */
  fix?: { title: string; place: Place; replacement: string };
}

export interface Result {
  /** Whether there were no errors. */
  ok: boolean;
  problems: Problem[];
  /** The problems as lines of `file:line:column: severity: message`. */
  log: string;
}

/** Which stage of a program something is about. */
export interface Stage {
  file: string;
  /** `vert`, `tesc`, `tese`, `geom`, `frag` or `comp`. */
  stage: string;
  /** For SPIR-V and WGSL, the entry point. */
  entry?: string;
}

export interface Output extends Stage {
  /** For every format but `spirv`. */
  text?: string;
  /** For `spirv` and `spirv-asm`. */
  spirv?: Uint32Array;
  /** If it was asked for. */
  reflection?: Reflection;
}

export interface Compiled extends Result {
  /** In pipeline order. There are none after an error. */
  outputs: Output[];
}

/** One thing that was done to one stage. Its texts are printed only for a step that changed something. */
export interface Step {
  name: string;
  level: "ast" | "ir";
  changed: boolean;
  milliseconds: number;
  /** The nodes or instructions after it. */
  size: number;
  remarks: string[];
  /** The shader after it. */
  text?: string;
  /** For a pass, a unified diff from the text before it. */
  diff?: string;
}

export interface Traced extends Result {
  stages: (Stage & { steps: Step[] })[];
}

/** What a program is run on. What is not set gets a value from its name and type. */
export interface Inputs {
  /** The picture's width and height; both 256 unless given. */
  size?: [number, number];
  /** The number of workgroups. */
  groups?: [number, number, number];
  /** The elements in each array that has no size. */
  length?: number;
  /** In seconds, for uniforms such as `iTime`. */
  time?: number;
  /** Whether `mediump` and `lowp` are computed in 16 bits. */
  mediump?: boolean;
  /** Uniforms, members of buffers, attributes and whole arrays. A matrix goes column by column. */
  uniforms?: Record<string, number | boolean | Iterable<number>>;
  /** A PNG file for each sampler or image. */
  textures?: Record<string, Uint8Array>;
}

/** Undefined behaviour that the run met is among its problems, as warnings. */
export interface Ran extends Result {
  /** If there is a fragment shader: RGBA bytes, the bottom row first. */
  picture?: { width: number; height: number; rgba: Uint8Array };
  /** Otherwise: the storage blocks at the end, nested as they are declared. */
  buffers?: Record<string, unknown>;
  /** For a vertex shader alone: each output, vertex by vertex. */
  vertices?: Record<string, unknown[]>;
}
