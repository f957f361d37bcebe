/** The looks of the hover card and of the list of suggestions. */

import { EditorView } from "@codemirror/view";

const code = "var(--code-size) / 18px var(--mono)";
const prose = "12px / 1.45 var(--sans)";

/** The letter before each kind of suggestion, and the kind of token whose colour it has. */
const SIGNS = {
  variable: ["v", "muted"],
  member: ["·", "muted"],
  function: ["f", "function"],
  type: ["T", "type"],
  macro: ["#", "directive"],
  keyword: ["k", "keyword"],
} as const;

const signs = Object.entries(SIGNS).map(([kind, [letter, color]]): [string, Record<string, string>] => [
  `.cm-completionIcon-${kind}::after`,
  { content: `"${letter}"`, color: `var(--${color})` },
]);

export const theme = EditorView.theme({
  ".hover": { maxWidth: "min(520px, 90vw)", padding: "6px 10px", font: prose, color: "var(--muted)" },
  ".hover :is(pre, p)": { margin: "2px 0", whiteSpace: "pre-wrap", overflowWrap: "anywhere" },
  ".hover pre": { font: code, color: "var(--text)" },
  ".hover .comment": { color: "var(--text)" },
  ":is(.hover, .cm-completionInfo) code": { font: code, fontSize: "11px", color: "var(--text)" },
  ".hover .overloads": { maxHeight: "96px", overflowY: "auto", scrollbarWidth: "thin" },
  ".hover button": {
    padding: "3px 0",
    font: "inherit",
    color: "var(--accent)",
    background: "none",
    border: "none",
    cursor: "pointer",
  },
  ".cm-tooltip-section:not(:first-child)": { borderTop: "1px solid var(--line)" },

  ".cm-tooltip.cm-tooltip-autocomplete": { padding: "3px", overflow: "visible" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { maxHeight: "198px", font: code, scrollbarWidth: "thin" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": {
    padding: "0 8px 0 2px",
    lineHeight: "22px",
    borderRadius: "5px",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]": {
    color: "var(--text)",
    background: "var(--accent-wash)",
  },
  ".cm-completionIcon": { width: "20px", padding: 0, fontSize: "inherit", opacity: 1 },
  ".cm-completionMatchedText": { fontWeight: 600, color: "var(--accent)", textDecoration: "none" },
  ".cm-completionDetail": { marginLeft: "12px", fontStyle: "normal", color: "var(--muted)" },
  ".cm-tooltip.cm-completionInfo": {
    maxWidth: "300px",
    padding: "6px 10px",
    font: prose,
    color: "var(--muted)",
  },
  ...Object.fromEntries(signs),
});
