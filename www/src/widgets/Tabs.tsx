/** A row of choices of which one holds. */

import type { ComponentChildren, JSX } from "preact";
import { stepThroughTabs } from "./keys";

export interface Tab<T> {
  value: T;
  label: ComponentChildren;
}

interface TabsProps<T> {
  label: string;
  look: "tabs" | "segments";
  tabs: readonly Tab<T>[];
  chosen: T;
  onChoose: (value: T) => void;
}

export function Tabs<T extends string>({ label, look, tabs, chosen, onChoose }: TabsProps<T>): JSX.Element {
  return (
    <div class={look} role="tablist" aria-label={label} onKeyDown={stepThroughTabs}>
      {tabs.map((tab) => (
        <button
          key={tab.value}
          role="tab"
          aria-selected={tab.value === chosen}
          tabIndex={tab.value === chosen ? 0 : -1}
          onClick={() => onChoose(tab.value)}
        >
          {tab.label}
        </button>
      ))}
    </div>
  );
}
