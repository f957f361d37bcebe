// Written from the Rust types by `INSTA_UPDATE=always cargo test -p shaderlens-wasm-full`. Do not edit.

/**
 * Patterns, register pressure and live ranges. Lines count from 0.
 */
export type Chart = {
/**
 * For each line, the pattern that chose its instruction. It is empty for a declaration.
 */
patterns: Array<string>,
/**
 * For each line, the components of temporaries that are live after it.
 */
pressures: Array<number>,
/**
 * By their first line.
 */
ranges: Array<LiveRange>, };

/**
 * What one slice of the check found.
 */
export type CheckSlice = {
/**
 * The marks that are new. In the end each pass of each shader has one; `parse` and `lower` have none.
 */
marks: Array<Mark>, isDone: boolean, };

/**
 * One result that a pass changed.
 */
export type Difference = {
/**
 * Which result, such as "`gl_Position` of vertex 2".
 */
place: string, before: string, after: string,
/**
 * The inputs on which it happens.
 */
inputs: Array<NamedValue>, };

export type Finding = { message: string, range?: SourceRange,
/**
 * What the undefined value went on to do, such as "decides a branch", and where.
 */
effect?: string, effectRange?: SourceRange,
/**
 * The first pixel at which it happened, unless it was in the vertex shader.
 */
pixel?: [number, number], };

/**
 * The values that the fragment shader took at one pixel.
 */
export type Inspection = {
/**
 * The position of the fragment shader's file in the program.
 */
file: number,
/**
 * The colour as the shader wrote it, unless the pixel was discarded or not covered.
 */
colour?: string,
/**
 * For each expression that ran in the tree of that step. Each has a `range`, and an inner one comes first.
 */
expressions: Array<Observed>,
/**
 * For a step on the IR, for each instruction that ran. Each has a `line`, and they are in that order.
 */
instructions: Array<Observed>, };

/**
 * The lines over which some components of a temporary hold a value.
 */
export type LiveRange = { first: number, last: number, register: number,
/**
 * A bit for each, with `x` lowest.
 */
components: number,
/**
 * The variable that it stands for, if any.
 */
name: string, source?: SourceRange, };

/**
 * What one pass did to what one shader computes.
 */
export type Mark = {
/**
 * The shader's position in the pipeline.
 */
shader: number,
/**
 * The position of the pass among the shader's steps.
 */
step: number,
/**
 * `unchanged` is for a pass that left the shader as it was, and `meant` for one that is meant to differ.
 */
verdict: "unchanged" | "same" | "differs" | "meant" | "unchecked",
/**
 * The verdict in words, with how much was compared or why nothing was. Code is in backquotes.
 */
message: string,
/**
 * What stood in the way of a check, such as an endless loop.
 */
range?: SourceRange,
/**
 * Always there for `differs`, and for `meant` if a difference showed.
 */
difference?: Difference, };

export type NamedValue = { name: string, value: string, };

export type Observed = { range?: SourceRange,
/**
 * Its line in the step's text, from 0.
 */
line?: number,
/**
 * The first values that it took, in order, such as `vec2(0.5, 1.0)`.
 */
values: Array<string>,
/**
 * How often it ran.
 */
count: number,
/**
 * The last value, if that is not among `values`.
 */
last?: string,
/**
 * Why one of its values was undefined.
 */
undefined?: string, };

/**
 * What the interpreter drew.
 */
export type Picture = { width: number, height: number,
/**
 * RGBA as `readPixels` gives it: the bottom row first, and zeros where nothing was drawn.
 */
rgba: Uint8Array,
/**
 * The undefined behaviour that it met, once for each place and cause.
 */
findings: Array<Finding>, };

/**
 * Why there is no result.
 */
export type Refusal = {
/**
 * The reason, with code in backquotes.
 */
refusal: string, range?: SourceRange, };

/**
 * All that a draw takes. The depth test, blending and culling are off, and the picture starts as zeros.
 */
export type Scene = { width: number, height: number,
/**
 * Whether a uniform follows the preview's time.
 */
usesTime: boolean,
/**
 * Each scalar, vector and matrix among the uniforms.
 */
uniforms: Array<SceneUniform>, textures: Array<SceneTexture>,
/**
 * The inputs of the vertex shader in a `WebGlProgram`.
 */
attributes: Array<SceneAttribute>, vertexCount: number,
/**
 * Whether each vertex is a point. Otherwise each three are a triangle.
 */
isPoints: boolean, };

export type SceneAttribute = { name: string,
/**
 * Such as `vec3`.
 */
type: string,
/**
 * Its numbers, vertex by vertex.
 */
values: Array<number>, };

export type SceneTexture = {
/**
 * As OpenGL spells it. It is also the name for `Preview.textures` and `Runner.texture`.
 */
name: string,
/**
 * Such as `sampler2D`.
 */
type: string, };

export type SceneUniform = {
/**
 * As OpenGL spells it, such as `lights[2].color`. It is also the name for `Preview.values`.
 */
name: string,
/**
 * The uniform block that holds it.
 */
block?: string,
/**
 * Such as `vec3`.
 */
type: string,
/**
 * Its numbers, column by column.
 */
values: Array<number>,
/**
 * What they would be if the preview did not set them.
 */
defaults: Array<number>, };

/**
 * A half-open range of UTF-16 code units in one file.
 */
export type SourceRange = {
/**
 * The file's index in the program.
 */
file: number,
/**
 * The first unit.
 */
from: number,
/**
 * The unit after the last.
 */
to: number, };

/**
 * A texture with the state of its sampler. A shadow sampler compares with `LEQUAL`.
 */
export type TextureData = {
/**
 * All mipmap levels, from the largest.
 */
levels: Array<TextureLevel>,
/**
 * `linear` is `LINEAR_MIPMAP_LINEAR`, and `nearest` is `NEAREST_MIPMAP_NEAREST`.
 */
filter: "linear" | "nearest", wrap: "repeat" | "clamp", };

export type TextureLevel = {
/**
 * The width, the height, and the depth or the number of layers. A cube has six, in OpenGL's order.
 */
size: [number, number, number],
/**
 * Four channels of 32 bits for each texel, from `t` = 0: floats, or integers for an integer sampler. A depth is
 * in the first.
 */
bytes: Uint8Array, };

/**
 * A program that WebGL 2 takes as it is.
 */
export type WebGlProgram = { vertex: string, fragment: string,
/**
 * How it falls short of what was asked for, such as that it lacks the passes on the IR.
 */
note?: string, };
