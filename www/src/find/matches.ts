/** Finds text among the elements on the page, and marks it without changing them. */

/** Text in two of these does not run together, although a row's tokens do. */
const LINES = ".row, p, li, button, label, td, th, caption, h2, h3, h4, figure, div";
/** More marks than this would only slow the page down. */
const MOST = 5_000;

/** Matches `query` as it is, in any letter case. */
export function patternFor(query: string): RegExp {
  return new RegExp(query.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"), "gi");
}

/** The places within `root` that read as `query`, in order. */
export function rangesOf(query: string, root: Element): Range[] {
  const pieces: { node: Node; start: number }[] = [];
  let text = "";
  let line: Element | null | undefined;
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node.parentElement?.closest("select, .explanation, .glimpse")) continue;
    const own = node.parentElement?.closest(LINES);
    if (own !== line) text += "\n";
    line = own;
    pieces.push({ node, start: text.length });
    text += node.nodeValue ?? "";
  }

  let piece = 0;
  const placeOf = (offset: number, past: number): [Node, number] => {
    while ((pieces[piece + 1]?.start ?? Infinity) <= offset - past) piece++;
    const { node = root, start = 0 } = pieces[piece] ?? {};
    return [node, offset - start];
  };
  return [...text.matchAll(patternFor(query))].slice(0, MOST).map(({ index, 0: found }) => {
    const range = new Range();
    range.setStart(...placeOf(index, 0));
    range.setEnd(...placeOf(index + found.length, 1));
    return range;
  });
}

/** The style sheet colours these two. A browser without highlights still goes to each match. */
export function mark(all: readonly Range[], current: readonly Range[]): void {
  if (!("highlights" in CSS)) return;
  CSS.highlights.set("found", new Highlight(...all));
  CSS.highlights.set("found-current", new Highlight(...current));
}
