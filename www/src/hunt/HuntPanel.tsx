/** The panel that finds bugs and shrinks them. Its work goes on while it is out of view. */

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { type Tab, Tabs } from "../widgets/Tabs";
import { CampaignView } from "./CampaignView";
import { GenerateView } from "./GenerateView";
import { MutateView } from "./MutateView";
import { ReduceView } from "./ReduceView";
import "./hunt.css";

const TOOLS = ["Campaign", "Generate", "Mutate", "Reduce"] as const;
type Tool = (typeof TOOLS)[number];
const TABS: Tab<Tool>[] = TOOLS.map((value) => ({ value, label: value }));

const PURPOSES: Record<Tool, string> = {
  Campaign: "Tries random programs, and reduces those that go wrong.",
  Generate: "Writes a random program that has no undefined behaviour, with its inputs.",
  Mutate: "Changes the shader’s instructions at random, in ways that keep its results.",
  Reduce: "Shrinks the program in the editor for as long as a test holds.",
};

const tool = signal<Tool>("Campaign");

export function HuntPanel(): JSX.Element {
  const choose = (chosen: Tool): void => void (tool.value = chosen);
  return (
    <div class="scroller hunt">
      <div class="hunt-tools">
        <Tabs label="Tool" look="segments" tabs={TABS} chosen={tool.value} onChoose={choose} />
        <span class="hint">{PURPOSES[tool.value]}</span>
      </div>
      {tool.value === "Campaign" && <CampaignView />}
      {tool.value === "Generate" && <GenerateView />}
      {tool.value === "Mutate" && <MutateView onShrink={() => choose("Reduce")} />}
      {tool.value === "Reduce" && <ReduceView />}
    </div>
  );
}
