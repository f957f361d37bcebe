/** The page: its header, and the panes side by side or, in a narrow window, one at a time. */

import { computed, useSignal, useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { EmbeddedHeader, Header } from "./header/Header";
import { reading } from "./lessons/state";
import { BottomPanel, ProblemCount } from "./panes/BottomPanel";
import { OutputPane } from "./panes/OutputPane";
import { PassesPane } from "./panes/PassesPane";
import { SourcePane } from "./panes/SourcePane";
import { StructurePane } from "./panes/StructurePane";
import { frontPane, isEmbedded, type PaneName } from "./state/layout";
import {
  CHART_COLUMNS,
  columns,
  DEFAULT_COLUMNS,
  FLOW_COLUMNS,
  isPanelOpen,
  panelTop,
  previewTop,
} from "./state/preferences";
import { isBusy } from "./state/results";
import { options, type Panel, panel, structure } from "./state/workspace";
import { DropZone } from "./DropZone";
import { Note } from "./Note";
import { Notices } from "./Notices";
import { lazy } from "./widgets/lazy";
import { Splitter } from "./widgets/Splitter";
import { type Tab, Tabs } from "./widgets/Tabs";

const LessonBar = lazy(async () => (await import("./lessons/LessonBar")).LessonBar);

/** The least share of the window that a pane can be dragged down to. */
const NARROWEST = 0.08;
/** Milliseconds of compiling after which the page shows that it is busy. */
const NOTICEABLE = 300;

/** Where the line above the panel is at first. Tables need more room than a few problems, and pictures more still. */
const PANEL_TOPS: Record<Panel, number> = {
  problems: 0.8,
  preview: 0.57,
  compare: 0.5,
  hunt: 0.6,
  counts: 0.7,
  reflection: 0.7,
  angle: 0.7,
};

const PANES: Tab<PaneName | "preview">[] = [
  { value: "source", label: "Source" },
  { value: "tree", label: "AST" },
  { value: "passes", label: "Passes" },
  { value: "output", label: "Output" },
  { value: "preview", label: "Preview" },
  { value: "panel", label: ["Problems", <ProblemCount />] },
];

const columnEdges = computed(() => {
  if (structure.value === "flow") return columns.value ?? FLOW_COLUMNS;
  return columns.value ?? (options.value.to === "tgsi" ? CHART_COLUMNS : DEFAULT_COLUMNS);
});

export function App(): JSX.Element {
  const movedTop = panel.value === "preview" ? previewTop : panelTop;
  const top = movedTop.value ?? PANEL_TOPS[panel.value];
  const edges = [0, ...columnEdges.value, 1];
  const widths = edges.slice(1).map((edge, index) => `minmax(0, ${100 * (edge - (edges[index] ?? 0))}fr)`);
  return (
    <>
      {isEmbedded ? <EmbeddedHeader /> : <Header />}
      {reading.value && <LessonBar reading={reading.value} />}
      <Note />
      <main
        aria-busy={isBusy}
        class={isPanelOpen.value ? "workspace" : "workspace panel-closed"}
        style={{ "--columns": widths.join(" 1px "), "--panes-height": `${100 * top}%` }}
      >
        <Progress />
        <SourcePane />
        <ColumnSplitter index={0} label="Between source and AST" />
        <StructurePane />
        <ColumnSplitter index={1} label="Between AST and passes" />
        <PassesPane />
        <ColumnSplitter index={2} label="Between passes and output" />
        <OutputPane />
        <Splitter
          label="Above the panel"
          orientation="horizontal"
          position={top}
          onMove={(position) => {
            movedTop.value = between(0, position, 1);
            isPanelOpen.value = true;
          }}
          onReset={() => (movedTop.value = null)}
        />
        <BottomPanel />
      </main>
      <nav class="pane-switch" aria-label="Panes">
        <Tabs
          label="Pane"
          look="tabs"
          tabs={PANES}
          chosen={frontPane.value === "panel" && panel.value === "preview" ? "preview" : frontPane.value}
          onChoose={bringForward}
        />
      </nav>
      <Notices />
      <DropZone />
    </>
  );
}

/** The preview is one of the panel's tabs, but would be hard to find there on a phone. */
function bringForward(pane: PaneName | "preview"): void {
  frontPane.value = pane === "preview" ? "panel" : pane;
  if (pane === "preview") panel.value = "preview";
  else if (pane === "panel" && panel.value === "preview") panel.value = "problems";
}

function Progress(): JSX.Element | null {
  const isSlow = useSignal(false);
  useSignalEffect(() => {
    isSlow.value = false;
    const timer = isBusy.value ? setTimeout(() => (isSlow.value = true), NOTICEABLE) : undefined;
    return () => clearTimeout(timer);
  });
  return isSlow.value ? <div class="progress" /> : null;
}

function between(low: number, position: number, high: number): number {
  return Math.max(low + NARROWEST, Math.min(high - NARROWEST, position));
}

function ColumnSplitter({ index, label }: { index: number; label: string }): JSX.Element {
  const edges = columnEdges.value;
  return (
    <Splitter
      label={label}
      orientation="vertical"
      position={edges[index] ?? 0}
      onMove={(position) =>
        (columns.value = edges.with(index, between(edges[index - 1] ?? 0, position, edges[index + 1] ?? 1)))
      }
      onReset={() => (columns.value = null)}
    />
  );
}
