/** The pane beside the source, which shows the tree or the control flow. */

import type { JSX } from "preact";
import { type Structure, structure } from "../state/workspace";
import { lazy } from "../widgets/lazy";
import { type Tab, Tabs } from "../widgets/Tabs";
import { Pane } from "./Pane";
import { TREE_VIEW } from "./TreePane";

const FLOW_VIEW = {
  label: "Control flow",
  Header: lazy(async () => (await import("../flow/FlowView")).FlowHeader),
  Body: lazy(async () => (await import("../flow/FlowView")).FlowBody),
  Footer: lazy(async () => (await import("../flow/FlowView")).BlockDetails),
};

const TABS: Tab<Structure>[] = [
  { value: "tree", label: "AST" },
  { value: "flow", label: "Flow" },
];

export function StructurePane(): JSX.Element {
  const chosen = structure.value;
  const { label, Header, Body, Footer } = chosen === "tree" ? TREE_VIEW : FLOW_VIEW;
  const header = (
    <>
      <Tabs
        label="Structure"
        look="tabs"
        tabs={TABS}
        chosen={chosen}
        onChoose={(to) => (structure.value = to)}
      />
      <Header />
    </>
  );
  return (
    <Pane name="tree" label={label} header={header} footer={<Footer />}>
      <Body />
    </Pane>
  );
}
