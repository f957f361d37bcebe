/** The languages of the editor: colours, indentation, brackets and comments. */

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { Tag } from "@lezer/highlight";
import { type Language, languageOfName, SYNTAXES, tokenAt } from "../listing/syntax";

const KINDS = ["comment", ...SYNTAXES.glsl.map(([kind]) => kind)];
const TAGS = KINDS.map((kind) => ({ kind, tag: Tag.define() }));

interface State {
  inComment: boolean;
  /** Brackets of any shape that are open. */
  depth: number;
}

const define = (name: Language): StreamLanguage<State> =>
  StreamLanguage.define<State>({
    name,
    startState: () => ({ inComment: false, depth: 0 }),
    token(stream, state) {
      if (state.inComment || (name !== "spirv" && stream.match("/*"))) {
        state.inComment = !stream.match(/^.*?\*\//);
        if (state.inComment) stream.skipToEnd();
        return "glsl-comment";
      }
      if (stream.match(/^\/\/.*/)) return "glsl-comment";
      const { kind, text } = tokenAt(SYNTAXES[name], stream.string, stream.pos);
      stream.pos += text.length;
      if ("([{".includes(text)) state.depth++;
      if (")]}".includes(text)) state.depth = Math.max(0, state.depth - 1);
      return kind ? `glsl-${kind}` : null;
    },
    indent: ({ depth }, line, { unit }) => Math.max(0, depth - Number(/^[)\]}]/.test(line))) * unit,
    tokenTable: Object.fromEntries(TAGS.map(({ kind, tag }) => [`glsl-${kind}`, tag])),
    languageData: {
      commentTokens: name === "spirv" ? { line: ";" } : { line: "//", block: { open: "/*", close: "*/" } },
      indentOnInput: /^\s*}$/,
    },
  });

const colors = HighlightStyle.define(TAGS.map(({ kind, tag }) => ({ tag, color: `var(--${kind})` })));

const known = new Map<Language, Extension>();

/** The same extension for all files of one language. */
export function languageFor(fileName: string): Extension {
  const name = languageOfName(fileName);
  const language = known.get(name) ?? [define(name), syntaxHighlighting(colors)];
  known.set(name, language);
  return language;
}
