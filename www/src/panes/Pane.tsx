/** The frame that every pane has, and the cursor that keeps a pane's list with the selection. */

import { type Signal, useSignal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { SourceRange } from "../generated/compiler";
import { findIn } from "../find/opening";
import { finding, PaneContext } from "../find/state";
import { frontPane, type PaneName } from "../state/layout";
import { selection, type Selector } from "../state/pointing";
import { IconButton } from "../widgets/Icon";
import { lazy } from "../widgets/lazy";
import type { Reveal } from "../widgets/VirtualList";

const FindBar = lazy(async () => (await import("../find/FindBar")).FindBar);

interface PaneProps {
  name: PaneName;
  label: string;
  header: ComponentChildren;
  footer?: ComponentChildren;
  children: ComponentChildren;
}

export function Pane({ name, label, header, footer, children }: PaneProps): JSX.Element {
  return (
    <section
      class={`pane pane-${name}`}
      aria-label={label}
      data-pane={name}
      data-front={frontPane.value === name}
    >
      <div class="pane-header">
        {header}
        <IconButton icon="search" label={`Find in ${label}`} onClick={() => findIn(name)} />
      </div>
      {finding.value?.pane === name && <FindBar label={label} />}
      <div class="pane-body">
        <PaneContext.Provider value={name}>{children}</PaneContext.Provider>
      </div>
      {footer && <div class="pane-footer">{footer}</div>}
    </section>
  );
}

/** Moves to `placeOf` the selection whenever that is made in another pane, or `content` changes under it. */
export function useCursor(
  pane: Selector,
  content: object,
  placeOf: (range: SourceRange) => Reveal | undefined,
): Signal<Reveal | undefined> {
  const cursor = useSignal<Reveal | undefined>(undefined);
  const seen = useRef<object | undefined>(undefined);
  const selected = selection.value;
  useLayoutEffect(() => {
    const isOwnDoing = selected?.by === pane && seen.current === content;
    seen.current = content;
    if (isOwnDoing) return;
    cursor.value = selected?.range && placeOf(selected.range);
  }, [selected, content]);
  return cursor;
}
