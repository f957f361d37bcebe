/** Which part of which function's graph is shown, and its layout. */

import { batch, computed, signal } from "@preact/signals";
import type { FlowGraph, SourceRange } from "../generated/compiler";
import { Listing } from "../listing/Listing";
import { lastAtMost, Rows } from "../listing/Rows";
import { follow } from "../state/following";
import { messageOf } from "../state/notices";
import { selection } from "../state/pointing";
import { compiled, isStale } from "../state/results";
import { generation } from "../state/workspace";
import { connect } from "../workers/connect";
import type { layoutService, Placement, Shape } from "./layout";

/** Blocks that are drawn at a time. They are in structured order, so a run of them is mostly whole constructs. */
export const PAGE = 60;
export const NODE_SIZE = { width: 116, height: 40 };

const callLayout = connect<typeof layoutService>(
  "the layout",
  () => new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }),
);

export const edgeKind = signal<"branches" | "dominators">("branches");
/** Until a function is chosen, the one with the most blocks is shown. */
const chosen = signal({ name: "", page: 0 });
generation.subscribe(() => choose("", 0));

export function choose(name: string, page: number): void {
  chosen.value = { name, page };
}

export const flow = computed(() => {
  const found = compiled.value?.flow;
  return found && { ...found, listing: new Listing(found.text), rows: new Rows(found.text.text) };
});

/** The blocks of `graph` from `first` up to `end`, and the edges among them. */
export interface Part {
  flow: NonNullable<typeof flow.value>;
  graph: FlowGraph;
  first: number;
  end: number;
  kind: typeof edgeKind.value;
  edges: Shape["edges"];
}

const part = computed((): Part | undefined => {
  const graphs = flow.value?.graphs.toSorted((one, other) => other.blocks.length - one.blocks.length) ?? [];
  const graph = graphs.find(({ name }) => name === chosen.value.name) ?? graphs[0];
  if (!flow.value || !graph?.blocks.length) return undefined;
  const first = PAGE * Math.min(chosen.value.page, Math.floor((graph.blocks.length - 1) / PAGE));
  const end = Math.min(first + PAGE, graph.blocks.length);
  const kind = edgeKind.value;
  const edges = graph.blocks
    .slice(first, end)
    .flatMap(({ successors, dominator = -1 }, index): Shape["edges"] => {
      const block = first + index;
      return kind === "branches" ? successors.map((to) => [block, to]) : [[dominator, block]];
    });
  const within = edges.filter((ends) => ends.every((block) => first <= block && block < end));
  return { flow: flow.value, graph, first, end, kind, edges: within };
});

export const placed = signal<{ part: Part; placement: Placement } | undefined>(undefined);
export const layoutFailure = signal<string | undefined>(undefined);

/** The blocks of `graph` that have an instruction from within `range`. */
export function blocksOf(
  { listing, rows }: Part["flow"],
  { blocks }: FlowGraph,
  range: SourceRange,
): Set<number> {
  const lines = blocks.map(({ line }) => line);
  const found = listing.counterparts(range).flatMap(({ start }) => {
    const line = rows.at(start);
    const index = lastAtMost(lines, line);
    const block = blocks[index];
    return block && block.line < line && line <= block.line + block.instructions ? [index] : [];
  });
  return new Set(found);
}

/** Turns to the function and the page that hold a selection from another pane. */
function turnTo(range: SourceRange, within: Part["flow"]): void {
  const pieces = within.listing.counterparts(range).map(({ start }) => within.rows.at(start));
  const holds = ({ blocks: [entry, ...rest] }: FlowGraph): boolean => {
    const last = rest.at(-1) ?? entry;
    return (
      !!entry && !!last && pieces.some((line) => entry.line < line && line <= last.line + last.instructions)
    );
  };
  const shown = part.peek()?.graph;
  const graph = shown && holds(shown) ? shown : within.graphs.find(holds);
  const [block] = graph ? blocksOf(within, graph, range) : [];
  if (graph && block !== undefined) choose(graph.name, Math.floor(block / PAGE));
}

selection.subscribe((selected) => {
  const within = flow.peek();
  if (selected?.range && selected.by !== "tree" && within && !isStale.peek()) turnTo(selected.range, within);
});

/** Most edits leave the shape as it was. */
let last: { json: string; placement: Placement } | undefined;

follow(
  () => part.value,
  async (part, superseded) => {
    const edges = part.edges.map(([from, to]): [number, number] => [from - part.first, to - part.first]);
    const shape = { nodes: part.end - part.first, nodeSize: NODE_SIZE, edges };
    const json = JSON.stringify(shape);
    try {
      if (last?.json !== json) last = { json, placement: await callLayout("place", [shape], superseded) };
      const { placement } = last;
      batch(() => {
        placed.value = { part, placement };
        layoutFailure.value = undefined;
      });
    } catch (error) {
      if (!superseded.aborted) layoutFailure.value = messageOf(error);
    }
  },
);
