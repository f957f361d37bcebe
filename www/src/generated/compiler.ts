// Written from the Rust types by `INSTA_UPDATE=always cargo test -p shaderlens-wasm`. Do not edit.

/**
 * A resource of a [`Written`] shader. `docs/reflection.md` describes its JSON.
 */
export type Binding = {
/**
 * The source's name for it, followed by `[2]` for an element and `.sampler` for that half of a combined sampler.
 */
name: string,
/**
 * What it is.
 */
resource: Resource,
/**
 * Its type, as WGSL spells it.
 */
type: string,
/**
 * Its group, which is its descriptor set.
 */
group: number,
/**
 * Its binding in the group.
 */
binding: number,
/**
 * Its attribute in MSL, or its register in HLSL.
 */
slot?: string, };

/**
 * The compiler's release, passes and presets, and the words that each option takes.
 */
export type Catalog = {
/**
 * The release, for `Link.compiler`.
 */
version: string,
/**
 * Every pass, in the order in which they run.
 */
passes: Array<PassInfo>,
/**
 * The words for `Options.preset`.
 */
presets: Array<PresetInfo>,
/**
 * The stages for `File.role`, in pipeline order.
 */
stages: Array<StageInfo>,
/**
 * The words for `Options.to`.
 */
formats: Array<string>,
/**
 * For each of those, what its files' names end with, after a dot.
 */
extensions: Array<string>,
/**
 * The words for `Options.glslVersion`.
 */
glslVersions: Array<string>,
/**
 * The words for `Options.target`.
 */
targets: Array<string>,
/**
 * The words for `Options.fromVersion`.
 */
fromVersions: Array<string>,
/**
 * The words for `Options.dialect`.
 */
dialects: Array<string>, };

/**
 * One scalar of a value.
 */
export type Component = boolean | number | number | string;

/**
 * A variable, a block or a member.
 */
export type Declaration = {
/**
 * The name that the API knows: for a block, the block's own.
 */
name: string,
/**
 * A block's instance name.
 */
instance?: string,
/**
 * The type without its array dimensions.
 */
type: string,
/**
 * The array dimensions, outermost first; 0 for a size that is known only at run time.
 */
array?: Array<number>,
/**
 * For a struct, a block or a buffer reference, its position in [`Reflection::structs`].
 */
struct?: number,
/**
 * Its precision, keywords and other layout qualifiers, such as `highp`, `flat`, `readonly` or `rgba8`.
 */
qualifiers?: Array<string>,
/**
 * The first location.
 */
location?: number,
/**
 * The number of locations that an input, an output or a loose uniform takes.
 */
locations?: number,
/**
 * The descriptor set.
 */
set?: number,
/**
 * The binding.
 */
binding?: number,
/**
 * The kind of Vulkan descriptor, such as `uniform_buffer` or `combined_image_sampler`.
 */
descriptor?: string,
/**
 * A specialisation constant's id.
 */
constantId?: number,
/**
 * Bytes from the start of the enclosing struct, block or atomic counter buffer.
 */
offset?: number,
/**
 * The bytes of a member, or of one block. A runtime array adds none.
 */
size?: number,
/**
 * The bytes from one element to the next, for each array dimension of a member.
 */
arrayStrides?: Array<number>,
/**
 * The bytes from one column of a matrix to the next, or from one row if `row_major`.
 */
matrixStride?: number,
/**
 * Whether a matrix in memory is stored by rows.
 */
rowMajor?: boolean,
/**
 * The initial value: vectors by component, matrices by column, arrays by element and structs by member.
 */
value?: Array<Component>, };

/**
 * A word for `Options.entries`.
 */
export type EntryPointInfo = { name: string, stage?: string, };

/**
 * One file of a [`Program`].
 */
export type File = {
/**
 * The name that messages show and `#include` finds, with `/` between folders.
 */
name: string,
/**
 * The text. For SPIR-V it is assembly, even if the name ends in `.spv`.
 */
text: string,
/**
 * A stage such as `frag`, `shader` for one whose stage is to be found out, or `include`. Without it, the name
 * and the text decide.
 */
role?: string, };

/**
 * An edit that probably mends a problem.
 */
export type Fix = { title: string, range: SourceRange, replacement: string, };

/**
 * A basic block.
 */
export type FlowBlock = {
/**
 * Its label in the listing, without the `%`.
 */
name: string,
/**
 * The line of that label in the step's text, from 0. Its instructions follow, one to a line.
 */
line: number,
/**
 * The number of instructions after the label.
 */
instructions: number,
/**
 * The source of its last instruction that has one.
 */
range?: SourceRange,
/**
 * The blocks that it branches to, each once. For a condition, the one for true is first.
 */
successors: Array<number>,
/**
 * The nearest other block that lies on every path to it.
 */
dominator?: number,
/**
 * For the header of a selection or a loop, the block at which that ends.
 */
merge?: number,
/**
 * For the header of a loop, where `continue` goes.
 */
continueTarget?: number, isReachable: boolean, };

/**
 * The control-flow graph of one function.
 */
export type FlowGraph = {
/**
 * The function's name in the listing, without the `%`.
 */
name: string,
/**
 * The entry comes first, and every edge but a loop's back edge leads to a later block. Blocks refer to each
 * other by their positions here.
 */
blocks: Array<FlowBlock>, };

/**
 * The whole state of the page.
 */
export type Link = {
/**
 * What is compiled, and how.
 */
program: Program,
/**
 * What the sender was looking at.
 */
view?: View,
/**
 * What the preview runs the program on.
 */
preview?: Preview,
/**
 * What the sender wants to say, as plain text.
 */
note?: string,
/**
 * The release that made the link.
 */
compiler?: string,
/**
 * The hash of the output that the sender saw.
 */
hash?: string, };

/**
 * Text, and where in the source its pieces came from.
 */
export type Listing = {
/**
 * The text.
 */
text: string,
/**
 * Five numbers for each piece: its start and end in `text`, then the source's file, from and to. Pieces may
 * nest, and an inner one comes before the one around it.
 */
map: Uint32Array, };

/**
 * The inside of a struct or block.
 */
export type Members = {
/**
 * Its name; `struct` if it has none.
 */
name: string,
/**
 * `std140`, `std430` or `scalar`, if it lies in a buffer.
 */
packing?: string,
/**
 * Its members in order.
 */
members: Array<Declaration>, };

/**
 * A second place, or advice.
 */
export type Note = { message: string, range?: SourceRange, };

/**
 * The options of a [`Program`], each named after its flag and spelt as on the command line.
 */
export type Options = {
/**
 * The output format. Without one, the program is only checked.
 */
to?: string,
/**
 * The GLSL version to write.
 */
glslVersion?: string,
/**
 * The Vulkan version to write SPIR-V for.
 */
target?: string,
/**
 * The version of a source without `#version`.
 */
fromVersion?: string,
/**
 * `auto`, `gl` or `vulkan`.
 */
dialect?: string,
/**
 * Macros, each `NAME` or `NAME=BODY`.
 */
defines?: Array<string>,
/**
 * Folders in which `#include` looks, among the program's own files.
 */
includeDirs?: Array<string>,
/**
 * Whether SPIR-V carries the source and its line numbers.
 */
debug?: boolean,
/**
 * Whether the optimiser runs.
 */
optimize?: boolean,
/**
 * Values for specialisation constants, each `ID=VALUE`. An override of WGSL may go by its name.
 */
constants?: Array<string>,
/**
 * The entry points of a SPIR-V or WGSL source that are compiled.
 */
entries?: Array<string>,
/**
 * The JSON of a recipe of mutations, which has a format number of its own.
 */
recipe?: string,
/**
 * A named set of passes to add.
 */
preset?: string,
/**
 * Passes to add.
 */
passes?: Array<string>,
/**
 * Passes to leave out.
 */
skip?: Array<string>,
/**
 * The passes in order, in place of the target's own.
 */
pipeline?: Array<string>, };

/**
 * An `override` of WGSL, which `Options.constants` can give a value.
 */
export type OverrideInfo = { name: string, type: string, hasDefault: boolean, };

/**
 * A row of the registry.
 */
export type PassInfo = { name: string, level: "ast" | "ir",
/**
 * What it does.
 */
summary: string,
/**
 * Why anyone needs it.
 */
reason: string,
/**
 * The passes that must run before it.
 */
needs: Array<string>,
/**
 * The formats that it can be chosen for.
 */
targets: Array<string>,
/**
 * Whether it is meant to change what a shader computes.
 */
changesResults: boolean,
/**
 * Whether it is deliberately wrong.
 */
faulty: boolean, };

/**
 * A set of passes that serve one purpose.
 */
export type PresetInfo = { name: string, title: string, summary: string, passes: Array<string>, };

/**
 * What a program is run on. An input that is not named here gets a value from its name and type, and a name that
 * the program lacks is passed over.
 */
export type Preview = {
/**
 * The width and height of the picture. Without them both are 256.
 */
size?: [number, number],
/**
 * The time in seconds, for uniforms such as `iTime`.
 */
time?: number,
/**
 * Whether the interpreter computes `mediump` and `lowp` in 16 bits.
 */
mediump?: boolean,
/**
 * The uniforms that are set.
 */
values?: Array<PreviewValue>,
/**
 * The textures that are set.
 */
textures?: Array<PreviewTexture>,
/**
 * The column and row of the pixel whose values are shown. Rows count from the bottom.
 */
pixel?: [number, number], };

/**
 * A texture in a [`Preview`].
 */
export type PreviewTexture = {
/**
 * The sampler's name as OpenGL spells it.
 */
name: string,
/**
 * A PNG file in base64, whose bottom row has `t` = 0. Without one, only the sampler's state is set.
 */
png?: string,
/**
 * Whether the nearest texel is taken, and not a blend.
 */
nearest?: boolean,
/**
 * Whether the edges go on for ever, where the texture would repeat.
 */
clamp?: boolean, };

/**
 * The value of a uniform in a [`Preview`].
 */
export type PreviewValue = {
/**
 * Its name as OpenGL spells it, such as `lights[2].color`.
 */
name: string,
/**
 * Finite numbers, column by column. True is 1.
 */
numbers: Array<number>, };

/**
 * An error or a warning.
 */
export type Problem = { severity: "error" | "warning",
/**
 * What is wrong, with code in backquotes.
 */
message: string, range?: SourceRange, notes: Array<Note>, fix?: Fix, };

/**
 * Files and the options to compile them with.
 */
export type Program = {
/**
 * The stages, and the files that they include.
 */
files: Array<File>,
/**
 * The options.
 */
options: Options, };

/**
 * Everything that a program must know to use one shader.
 */
export type Reflection = {
/**
 * `vert`, `tesc`, `tese`, `geom`, `frag` or `comp`.
 */
stage: string,
/**
 * What follows `#version`.
 */
version: string,
/**
 * The user's inputs.
 */
inputs: Array<Declaration>,
/**
 * The user's outputs.
 */
outputs: Array<Declaration>,
/**
 * The built-in inputs, outputs and uniforms that the code mentions.
 */
builtins: Array<string>,
/**
 * Uniform blocks, other than push constants.
 */
uniformBlocks: Array<Declaration>,
/**
 * Storage blocks.
 */
storageBlocks: Array<Declaration>,
/**
 * The push constant block, if there is one.
 */
pushConstants: Array<Declaration>,
/**
 * Samplers, textures, images, subpass inputs, atomic counters and acceleration structures.
 */
resources: Array<Declaration>,
/**
 * The other uniforms outside blocks.
 */
uniforms: Array<Declaration>,
/**
 * Specialisation constants, with their defaults.
 */
specializationConstants: Array<Declaration>,
/**
 * The uniforms that have an initialiser, with its value, wherever a pass has since put them.
 */
uniformInitializers: Array<Declaration>,
/**
 * The members of the structs and blocks above. One laid out in two ways is here twice.
 */
structs: Array<Members>,
/**
 * A compute shader's workgroup size.
 */
workgroupSize?: [number, number, number],
/**
 * What `layout(...) in;` says, such as `triangles` or `local_size_x_id = 1`.
 */
inputLayout: Array<string>,
/**
 * What `layout(...) out;` says.
 */
outputLayout: Array<string>,
/**
 * For WGSL, MSL and HLSL, the name of the entry point there.
 */
entryPoint?: string,
/**
 * For those, what the application must bind, and where.
 */
bindings?: Array<Binding>, };

/**
 * The kind of a [`Binding`].
 */
export type Resource = "uniform_buffer" | "storage_buffer" | "read_only_storage_buffer" | "texture" | "storage_texture" | "sampler" | "added";

/**
 * One stage.
 */
export type ShaderSummary = {
/**
 * The position of its file in the program.
 */
file: number,
/**
 * What that file is written in.
 */
source: "GLSL" | "SPIR-V" | "WGSL",
/**
 * For SPIR-V and WGSL, the entry point that it is.
 */
entry?: string,
/**
 * All the entry points of its file, unless that is GLSL.
 */
entryPoints: Array<EntryPointInfo>,
/**
 * The overrides of its file, if that is WGSL.
 */
overrides: Array<OverrideInfo>,
/**
 * The stage, as in `Catalog.stages`.
 */
stage: string,
/**
 * Whether only its text gave the stage. When that leaves doubt, a problem says so.
 */
stageIsGuessed: boolean,
/**
 * What follows `#version`.
 */
version: string, dialect: "gl" | "vulkan", isShadertoy: boolean,
/**
 * The Vulkan version that its SPIR-V needs, as in `Catalog.targets`.
 */
target?: string,
/**
 * The text that conditional directives leave out, as three numbers for each range: file, from and to.
 */
inactive: Array<number>,
/**
 * `parse` or `read`, the passes, and `lower` or `lift` wherever the level changes. After an error the rest are missing.
 */
steps: Array<StepSummary>, };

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
 * A pipeline stage.
 */
export type StageInfo = {
/**
 * Its usual file extension.
 */
name: string,
/**
 * The words that stand before "shader".
 */
description: string, };

/**
 * One thing that was done to one shader.
 */
export type StepSummary = { name: string, level: "ast" | "ir",
/**
 * For a pass, why it runs, such as "the target needs it".
 */
cause?: string,
/**
 * For a phase of the TGSI back end, what it does and why.
 */
phase?: [string, string],
/**
 * For a record of a recipe, what its kind of mutation does. One that changed nothing was skipped.
 */
mutation?: string, changed: boolean, milliseconds: number,
/**
 * The nodes or instructions before it, unless it makes the first of its level.
 */
sizeBefore?: number, sizeAfter: number, remarkCount: number, };

/**
 * The outcome of a compile.
 */
export type Summary = {
/**
 * Whether there were errors, and so no output.
 */
failed: boolean,
/**
 * Errors and warnings, in source order.
 */
problems: Array<Problem>,
/**
 * The stages, in pipeline order. The files that are not here are only included.
 */
shaders: Array<ShaderSummary>,
/**
 * The passes that can be chosen for this target.
 */
availablePasses: Array<string>,
/**
 * The hash of the output, for `Link.hash`.
 */
hash?: string, };

/**
 * What is chosen in the page. Nothing here is sure to exist in the program, so a reader falls back on its defaults.
 */
export type View = {
/**
 * The index of the file in the editor.
 */
file?: number,
/**
 * The name of the chosen step. An index would mean another step once a release adds a pass.
 */
step?: string,
/**
 * How many steps of that name come before the chosen one.
 */
repeat?: number,
/**
 * The selected source.
 */
selection?: SourceRange,
/**
 * What the output pane shows, such as `result` or `diff`.
 */
output?: string,
/**
 * What the panel below the panes shows, such as `problems` or `reflection`.
 */
panel?: string,
/**
 * What the pane beside the source shows: `tree` or `flow`.
 */
structure?: string,
/**
 * The entry point that is shown, of a file that has several.
 */
entry?: string,
/**
 * The options whose output is shown beside the program's own.
 */
compared?: Options, };
