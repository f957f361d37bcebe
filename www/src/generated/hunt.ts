// Written from the Rust types by `INSTA_UPDATE=always cargo test -p shaderlens-wasm-full`. Do not edit.

/**
 * All that decides what happens to a seed.
 */
export type Campaign = { programs: Programs,
/**
 * The steps by which each program is mutated for a second trial, or zero for none.
 */
mutations: number, options: import("./compiler").Options,
/**
 * Whether the GPU is tested, and not only our own passes.
 */
isOnGpu: boolean, };

/**
 * The words and numbers that `Programs` takes.
 */
export type Choices = { kinds: Array<string>, languages: Array<string>, features: Array<string>, usualSize: number, mostSize: number, };

/**
 * What a report says beside its program.
 */
export type Facts = {
/**
 * The address of the page.
 */
site: string, problem?: string,
/**
 * The first pass at fault.
 */
pass?: string, gpu?: string,
/**
 * The browser.
 */
platform?: string,
/**
 * The command that generates the program as it was before it was reduced.
 */
origin?: string, };

/**
 * A fault with the program that shows it.
 */
export type Finding = { seed: number,
/**
 * A phrase that is the same for findings that are alike.
 */
group: string,
/**
 * The group, if that is known before the program is reduced.
 */
signature?: string,
/**
 * What goes wrong, with code in backquotes.
 */
problem?: string,
/**
 * The first of our steps that is at fault.
 */
pass?: string,
/**
 * The command that generates the program as it was before it was reduced.
 */
origin?: string, lines: number, link: import("./compiler").Link, };

/**
 * What a reduction keeps.
 */
export type Goal = { test: TestKind,
/**
 * The name of the pass, or the text that is looked for.
 */
text: string,
/**
 * Whether names and comments go too.
 */
stripsNames: boolean, };

/**
 * What a slice of a hunt came to. With nothing set, the hunt goes on.
 */
export type HuntSlice = { isDone: boolean,
/**
 * Unless the hunt is done, going on reduces it.
 */
finding?: Finding,
/**
 * Why nothing could be compared.
 */
skipped?: string, };

/**
 * How a recipe is made.
 */
export type Mutation = { seed: number, steps: number,
/**
 * The stage that is mutated, as in `Catalog.stages`.
 */
stage: string,
/**
 * The values that the mutations may rely on. Those that are no uniform of the stage are passed over.
 */
values: import("./compiler").PreviewValue[], };

/**
 * Which programs are generated. Each field is the flag of `gen` that has its name.
 */
export type Programs = { kind?: string, language?: string, size?: number, without: Array<string>, };

/**
 * How far a reduction is.
 */
export type ReductionSlice = {
/**
 * The smallest program for which the test held, or else the original.
 */
best: import("./compiler").Program,
/**
 * Whether the test has held for the original.
 */
hasHeld: boolean, tests: number,
/**
 * What is being tried, as a phrase.
 */
activity: string,
/**
 * Why it has ended, as a phrase.
 */
stop?: string,
/**
 * At the end, the names that were to be stripped and could not be.
 */
privateWords: Array<string>, };

/**
 * A pass changes the result, a message or the output holds a text, or the GPU disagrees with the interpreter.
 */
export type TestKind = "pass" | "error" | "output" | "gpu";
