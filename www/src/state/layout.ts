/** Which pane a narrow window shows. A wide one shows them all. */

import { signal } from "@preact/signals";

export type PaneName = "source" | "tree" | "passes" | "output" | "panel";

export const frontPane = signal<PaneName>("source");
