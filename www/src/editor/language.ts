/** GLSL for the editor: colours, indentation, brackets and comments. */

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { Tag } from "@lezer/highlight";
import { GLSL, tokenAt } from "../listing/syntax";

const KINDS = ["comment", ...GLSL.map(([kind]) => kind)];
const TAGS = KINDS.map((kind) => ({ kind, tag: Tag.define() }));

interface State {
  inComment: boolean;
  /** Brackets of any shape that are open. */
  depth: number;
}

const language = StreamLanguage.define<State>({
  name: "glsl",
  startState: () => ({ inComment: false, depth: 0 }),
  token(stream, state) {
    if (state.inComment || stream.match("/*")) {
      state.inComment = !stream.match(/^.*?\*\//);
      if (state.inComment) stream.skipToEnd();
      return "glsl-comment";
    }
    if (stream.match(/^\/\/.*/)) return "glsl-comment";
    const { kind, text } = tokenAt(GLSL, stream.string, stream.pos);
    stream.pos += text.length;
    if ("([{".includes(text)) state.depth++;
    if (")]}".includes(text)) state.depth = Math.max(0, state.depth - 1);
    return kind ? `glsl-${kind}` : null;
  },
  indent: ({ depth }, line, { unit }) => Math.max(0, depth - Number(/^[)\]}]/.test(line))) * unit,
  tokenTable: Object.fromEntries(TAGS.map(({ kind, tag }) => [`glsl-${kind}`, tag])),
  languageData: {
    commentTokens: { line: "//", block: { open: "/*", close: "*/" } },
    indentOnInput: /^\s*}$/,
  },
});

const colors = HighlightStyle.define(TAGS.map(({ kind, tag }) => ({ tag, color: `var(--${kind})` })));

export const glsl: Extension = [language, syntaxHighlighting(colors)];
