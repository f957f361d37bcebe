/** How this visitor likes the page. These outlast a visit, and travel in no link. */

import { type Signal, signal } from "@preact/signals";
import { isEmbedded } from "./layout";
import * as storage from "./storage";

function remembered<T>(key: string, initial: T): Signal<T> {
  if (isEmbedded) return signal(initial);
  const preference = signal((storage.read(key) as T | undefined) ?? initial);
  let isInitial = true;
  preference.subscribe((value) => {
    if (!isInitial) storage.write(key, value);
    isInitial = false;
  });
  return preference;
}

export const theme = remembered<"system" | "light" | "dark">("theme", "system");
export const hidesUnchanged = remembered("hides-unchanged", false);
export const isPanelOpen = remembered("panel-open", !isEmbedded);

/** Where the lines between the four panes are, from 0 to 1. */
export const DEFAULT_COLUMNS: readonly number[] = [0.295, 0.515, 0.69];
export const columns = remembered<readonly number[] | null>("columns", null);
/** A graph needs a wider pane than the tree. */
export const FLOW_COLUMNS: readonly number[] = [0.27, 0.565, 0.73];

/** TGSI has its chart on one side and its patterns on the other. */
export const CHART_COLUMNS: readonly number[] = [0.24, 0.39, 0.555];

/** Where the line above the bottom panel is, once the visitor has moved it. */
export const panelTop = remembered<number | null>("panel-top", null);
/** The same for the preview, which needs more room than the rest. */
export const previewTop = remembered<number | null>("preview-top", null);
