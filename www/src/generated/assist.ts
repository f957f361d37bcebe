// Written from the Rust types by `INSTA_UPDATE=always cargo test -p shaderlens-wasm-full`. Do not edit.

/**
 * What the compiler knows of one word or operator.
 */
export type Hover = { range: SourceRange,
/**
 * Its declaration, the overload that is called, or else its type, as GLSL.
 */
code: string,
/**
 * The comment above its declaration.
 */
comment?: string,
/**
 * The text that this use of a macro becomes.
 */
expansion?: string,
/**
 * Its precision, its value and so on, each with code in backquotes.
 */
facts: Array<string>,
/**
 * For a built-in function, its name in the newest versions.
 */
builtin?: string,
/**
 * For a function, the other overloads that this shader has.
 */
overloads: Array<string>, definition?: SourceRange, };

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
 * A word that could stand at the caret.
 */
export type Suggestion = { label: string, kind: "variable" | "member" | "function" | "type" | "macro" | "keyword",
/**
 * Its type or its parameters, if it has any.
 */
detail: string,
/**
 * Whether it is likelier than the language's own words.
 */
isUsers: boolean, };
