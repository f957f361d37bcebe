/** Which pane a narrow window shows. A wide one shows them all. */

import { signal } from "@preact/signals";

export type PaneName = "source" | "tree" | "passes" | "output" | "panel";

export const frontPane = signal<PaneName>("source");

/** With `?embed`, the page is a compact figure in another page. It then reads no preferences and stores nothing. */
export const isEmbedded = new URLSearchParams(location.search).has("embed");
