/** Opens the search in a pane. The editor has one of its own, which also replaces. */

import { findInSource } from "../editor/editor";
import { frontPane, type PaneName } from "../state/layout";
import { isPanelOpen } from "../state/preferences";
import { finding } from "./state";

export function findIn(pane: PaneName): void {
  if (pane === "panel") isPanelOpen.value = true;
  if (pane === "source") findInSource();
  else finding.value = { pane };
}

/** Ctrl+F searches the pane that has the keyboard, or else the one under the mouse. */
export function findWithKey(event: KeyboardEvent): void {
  const isFind = event.key === "f" && (event.ctrlKey || event.metaKey) && !event.altKey;
  if (!isFind || event.defaultPrevented) return;
  event.preventDefault();
  const element =
    document.querySelector<HTMLElement>(".pane:focus-within") ??
    document.querySelector<HTMLElement>(".pane:hover");
  findIn((element?.dataset.pane as PaneName | undefined) ?? frontPane.value);
}
