/** The editor's looks. It lives in a shadow root, which only the style sheet's variables reach. */

import { EditorView } from "@codemirror/view";

const control = {
  font: "inherit",
  color: "var(--text)",
  background: "var(--surface)",
  border: "1px solid var(--line-strong)",
  borderRadius: "5px",
  padding: "2px 8px",
};

export const theme = EditorView.theme({
  "&": { height: "100%", color: "var(--text)", backgroundColor: "var(--surface)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": {
    font: "var(--code-size) / var(--row) var(--mono)",
    fontVariantLigatures: "none",
    scrollbarWidth: "thin",
  },
  ".cm-content": { padding: "6px 0 40px", caretColor: "var(--accent)" },
  ".cm-line": { padding: "0 12px 0 4px" },
  ".cm-content ::selection": { backgroundColor: "var(--selection)" },
  ".cm-gutters": { color: "var(--faint)", backgroundColor: "var(--surface)", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "36px", padding: "0 8px" },
  ".cm-activeLineGutter": { color: "var(--text)", backgroundColor: "transparent" },
  "&.cm-focused .cm-matchingBracket": { backgroundColor: "var(--selection)", borderRadius: "2px" },
  ".cm-placeholder": { color: "var(--faint)" },

  ".lit": { padding: "2px 0", backgroundColor: "var(--lit-exact)" },
  ".remarked": { boxShadow: "0 1.5px var(--accent)" },
  ".inactive, .inactive *": { color: "var(--faint)", fontStyle: "italic" },

  ".cm-lintRange": {
    backgroundImage: "none",
    textDecoration: "underline wavy 1px var(--severity)",
    textDecorationSkipInk: "none",
    textUnderlineOffset: "3px",
  },
  ".cm-lintRange-error, .cm-diagnostic-error": { "--severity": "var(--error)" },
  ".cm-lintRange-warning, .cm-diagnostic-warning": { "--severity": "var(--warning)" },
  ".cm-tooltip": {
    overflow: "hidden",
    backgroundColor: "var(--raised)",
    border: "1px solid var(--line-strong)",
    borderRadius: "8px",
    boxShadow: "var(--shadow)",
  },
  ".values": {
    margin: 0,
    padding: "4px 10px",
    font: "var(--code-size) / 18px var(--mono)",
    whiteSpace: "pre-wrap",
  },
  ".cm-diagnostic": { maxWidth: "480px", padding: "8px 12px", borderLeft: "3px solid var(--severity)" },
  ".cm-diagnostic code": { font: "var(--code-size) var(--mono)", color: "var(--function)" },
  ".cm-diagnosticAction": { ...control, display: "block", margin: "6px 0 0" },

  ".cm-panels": { color: "var(--muted)", backgroundColor: "var(--chrome)", borderColor: "var(--line)" },
  ".cm-panel.cm-search [name=close]": { color: "inherit" },
  ".cm-button, .cm-textfield": control,
  ".cm-searchMatch": { backgroundColor: "var(--selection)" },
  ".cm-searchMatch-selected": { outline: "1px solid var(--accent)" },
});
