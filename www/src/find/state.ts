/** Which pane is being searched, and what a pane with a virtual list offers to the search. */

import { signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext, useLayoutEffect } from "preact/hooks";
import type { PaneName } from "../state/layout";

/** Rows of which only those in view exist, so that the elements on the page are not enough to search. */
export interface Findable {
  count: number;
  textOf: (row: number) => string;
  show: (row: number) => void;
}

/** Each new object puts the keyboard in the search field. */
export const finding = signal<{ pane: PaneName } | undefined>(undefined);
/** The list in the pane that is being searched, if it has one. */
export const findable = signal<Findable | undefined>(undefined);

export const PaneContext = createContext<PaneName | undefined>(undefined);

/** Whether the pane around the caller is being searched. */
export function useIsSearched(): boolean {
  const pane = useContext(PaneContext);
  return pane !== undefined && finding.value?.pane === pane;
}

/** Offers `rows` while the pane is being searched. They are offered anew when `content` changes. */
export function useFindable(content: object, rows: Findable): void {
  const isSearched = useIsSearched();
  useLayoutEffect(() => {
    if (!isSearched) return undefined;
    findable.value = rows;
    return () => {
      if (findable.peek() === rows) findable.value = undefined;
    };
  }, [isSearched, content]);
}
