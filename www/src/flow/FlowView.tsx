/** The control-flow graph of one function at the chosen step, or its dominator tree. */

import type { JSX } from "preact";
import { isSpirv } from "../state/listings";
import { compiled, errorCount, isStale } from "../state/results";
import { options, setTarget } from "../state/workspace";
import { IconButton } from "../widgets/Icon";
import { Select } from "../widgets/Select";
import { type Tab, Tabs } from "../widgets/Tabs";
import { capitalized, counted, Empty } from "../widgets/text";
import { Diagram, focusedBlock } from "./Diagram";
import { choose, edgeKind, flow, layoutFailure, PAGE, type Part, placed } from "./state";

const KINDS: Tab<Part["kind"]>[] = [
  { value: "branches", label: "Branches" },
  { value: "dominators", label: "Dominators" },
];

export function FlowHeader(): JSX.Element {
  const step = flow.value && compiled.value?.shader?.steps[flow.value.step]?.name;
  return <span class="subtitle">{step && `after ${step}`}</span>;
}

export function FlowBody(): JSX.Element | null {
  if (!isSpirv(options.value.to)) {
    return (
      <Empty>
        Only SPIR-V has blocks.{" "}
        <button class="text-link" onClick={() => setTarget({ to: "spirv" })}>
          Compile to SPIR-V
        </button>
      </Empty>
    );
  }
  if (!flow.value)
    return errorCount.value > 0 ? <Empty>There is no graph until the program compiles.</Empty> : null;
  if (layoutFailure.value) return <Empty icon="error">{capitalized(layoutFailure.value)}.</Empty>;
  if (!placed.value) return null;
  const { part, placement } = placed.value;
  const functions = part.flow.graphs.map(({ name, blocks }) => ({
    value: name,
    label: `${name} · ${counted(blocks.length, "block")}`,
  }));
  return (
    <div class={isStale.value ? "fill stale" : "fill"}>
      <div class="toolbar">
        <Select
          label="Function"
          choices={functions}
          chosen={part.graph.name}
          onChoose={(name) => choose(name, 0)}
        />
        <span class="spacer" />
        <Tabs
          label="Edges"
          look="segments"
          tabs={KINDS}
          chosen={edgeKind.value}
          onChoose={(kind) => (edgeKind.value = kind)}
        />
      </div>
      {part.graph.blocks.length > PAGE && <Pager part={part} />}
      <Diagram key={`${part.graph.name} ${part.first} ${part.kind}`} part={part} placement={placement} />
    </div>
  );
}

function Pager({ part: { graph, first, end } }: { part: Part }): JSX.Element {
  const turn = (pages: number): void => choose(graph.name, first / PAGE + pages);
  return (
    <div class="toolbar">
      <span class="subtitle">
        Blocks {first + 1} to {end} of {graph.blocks.length.toLocaleString("en")}
      </span>
      <IconButton icon="up" label="Earlier blocks" disabled={first === 0} onClick={() => turn(-1)} />
      <IconButton
        icon="down"
        label="Later blocks"
        disabled={end === graph.blocks.length}
        onClick={() => turn(1)}
      />
    </div>
  );
}

export function BlockDetails(): JSX.Element {
  const blocks = (flow.value && placed.value?.part.graph.blocks) ?? [];
  const block = blocks[focusedBlock.value ?? -1];
  if (!block) return <span class="details hint">Point at a block for its dominators</span>;
  const facts = { dominator: block.dominator, merge: block.merge, continue: block.continueTarget };
  const known = Object.entries(facts).flatMap(([role, index = -1]) => {
    const other = blocks[index];
    return other ? [`${role} `, <code>%{other.name}</code>, " · "] : [];
  });
  return (
    <span class="details">
      <span>
        {known}
        {block.isReachable ? counted(block.instructions, "instruction") : "never reached"}
      </span>
    </span>
  );
}
