/** The panel under the four panes. */

import type { ComponentType, JSX } from "preact";
import { command } from "../state/command";
import { frontPane } from "../state/layout";
import { isPanelOpen } from "../state/preferences";
import { errorCount, problems } from "../state/results";
import { copy } from "../state/transfer";
import { type Panel, panel } from "../state/workspace";
import { Icon, IconButton } from "../widgets/Icon";
import { lazy } from "../widgets/lazy";
import { type Tab, Tabs } from "../widgets/Tabs";
import { Pane } from "./Pane";
import { ProblemsPanel } from "./ProblemsPanel";

const PANELS: Record<Panel, ComponentType> = {
  problems: ProblemsPanel,
  preview: lazy(async () => (await import("../preview/PreviewPanel")).PreviewPanel),
  compare: lazy(async () => (await import("./ComparePanel")).ComparePanel),
  hunt: lazy(async () => (await import("../hunt/HuntPanel")).HuntPanel),
  counts: lazy(async () => (await import("./CountsPanel")).CountsPanel),
  reflection: lazy(async () => (await import("./ReflectionPanel")).ReflectionPanel),
  angle: lazy(async () => (await import("./AnglePanel")).AnglePanel),
};

const TABS: Tab<Panel>[] = [
  { value: "problems", label: ["Problems", <ProblemCount />] },
  { value: "preview", label: "Preview" },
  { value: "compare", label: "Compare" },
  { value: "hunt", label: "Hunt" },
  { value: "counts", label: "Instruction count" },
  { value: "reflection", label: "Reflection" },
  { value: "angle", label: "This browser’s ANGLE" },
];

export function ProblemCount(): JSX.Element | null {
  const count = problems.value.length;
  return count > 0 ? (
    <span class={errorCount.value > 0 ? "badge error" : "badge warning"}>{count}</span>
  ) : null;
}

function Command(): JSX.Element | null {
  const text = command.value;
  return text ? (
    <button
      class="command wide-only"
      title={`Copy the command that does this compile:\n${text}`}
      onClick={() => void copy(text, "the command")}
    >
      <code>{text}</code>
      <Icon name="copy" />
    </button>
  ) : null;
}

export function BottomPanel(): JSX.Element {
  const Content = PANELS[panel.value];
  const choose = (chosen: Panel): void => {
    panel.value = chosen;
    isPanelOpen.value = true;
  };
  const header = (
    <>
      <h2 class="unseen">Panel</h2>
      <Tabs label="Panel" look="tabs" tabs={TABS} chosen={panel.value} onChoose={choose} />
      <span class="spacer" />
      <Command />
      <IconButton
        icon={isPanelOpen.value ? "down" : "up"}
        label={isPanelOpen.value ? "Hide the panel" : "Show the panel"}
        onClick={() => (isPanelOpen.value = !isPanelOpen.value)}
      />
    </>
  );
  return (
    <Pane name="panel" label="Panel" header={header}>
      {(isPanelOpen.value || frontPane.value === "panel") && <Content />}
    </Pane>
  );
}
