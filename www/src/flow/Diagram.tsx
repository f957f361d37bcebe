/** Blocks and the edges between them, linked to the other panes. */

import { computed, signal, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { FlowBlock, SourceRange } from "../generated/compiler";
import { isPointing, lit, point, select, selection } from "../state/pointing";
import { compiled, isStale } from "../state/results";
import { counted } from "../widgets/text";
import type { Placement } from "./layout";
import { blocksOf, NODE_SIZE, type Part, placed } from "./state";

/** A wide graph shrinks to fit its pane, but stays legible. */
const LEAST_SCALE = 0.8;
/** Lines of a block that its tooltip has. */
const TOOLTIP_LINES = 24;

type Point = Placement["nodes"][number];

const hovered = signal<number | undefined>(undefined);
/** Several blocks can have one source range, so the selection does not tell which was clicked. */
const clicked = signal<{ index: number; made: unknown } | undefined>(undefined);
const litBlocks = computed(() => {
  const part = placed.value?.part;
  const isClicked = !isPointing.value && clicked.value?.made === selection.value;
  const own = hovered.value ?? (isClicked ? clicked.value?.index : undefined);
  if (own !== undefined) return new Set([own]);
  return part && lit.value && !isStale.value ? blocksOf(part.flow, part.graph, lit.value) : new Set<number>();
});

/** The block whose dominators are shown. */
export const focusedBlock = computed(() => {
  const [firstLit] = litBlocks.value;
  return firstLit;
});

export function Diagram({ part, placement }: { part: Part; placement: Placement }): JSX.Element {
  const { width, height } = placement;
  const scroller = useRef<HTMLDivElement>(null);
  const room = useSignal(width);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => (room.value = entry?.contentRect.width ?? width));
    if (scroller.current) observer.observe(scroller.current);
    return () => {
      observer.disconnect();
      hovered.value = clicked.value = undefined;
    };
  }, []);
  useLayoutEffect(() => {
    if (selection.value?.by === "tree") return;
    const block = scroller.current?.querySelector(".block.lit") ?? scroller.current?.querySelector(".block");
    block?.scrollIntoView({ block: "nearest", inline: "center" });
  }, [selection.value, room.value]);

  const { blocks } = part.graph;
  const dominators = new Set<number>();
  for (
    let above = blocks[focusedBlock.value ?? -1]?.dominator;
    above !== undefined;
    above = blocks[above]?.dominator
  ) {
    dominators.add(above);
  }
  const zoom = Math.max(LEAST_SCALE, Math.min(1, room.value / width));
  return (
    <div ref={scroller} class="scroller">
      <div class="diagram" style={{ width: `${width}px`, height: `${height}px`, zoom: String(zoom) }}>
        <svg width={width} height={height} aria-hidden="true">
          <marker
            id="arrow"
            viewBox="0 0 6 6"
            refX="5.5"
            refY="3"
            markerWidth="5"
            markerHeight="5"
            orient="auto"
          >
            <path d="M0 0L6 3L0 6z" />
          </marker>
          {part.edges.map(([from, to], index) => (
            <path
              class={`edge ${edgeClass(part, from, to)}`}
              d={curveThrough(placement.edges[index] ?? [])}
            />
          ))}
        </svg>
        {placement.nodes.map((centre, offset) => (
          <Block
            part={part}
            index={part.first + offset}
            centre={centre}
            dominates={dominators.has(part.first + offset)}
          />
        ))}
      </div>
    </div>
  );
}

function instructionsOf({ rows }: Part["flow"], { line, instructions }: FlowBlock): string[] {
  const shown = Array.from({ length: Math.min(instructions, TOOLTIP_LINES) }, (_, at) =>
    rows.text(line + 1 + at).trim(),
  );
  return instructions > shown.length ? [...shown, "…"] : shown;
}

/** What it last computes. A branch has the range of its whole statement, which tells few blocks apart. */
function sourceOf(
  { listing, rows }: Part["flow"],
  { line, instructions, range }: FlowBlock,
): SourceRange | undefined {
  for (let at = line + instructions; at > line; at--) {
    if (!/^\s*Op(Branch|Switch|\w+Merge|Return$)/.test(rows.text(at)))
      return listing.sourceAt(rows.start(at + 1) - 2) ?? range;
  }
  return range;
}

function edgeClass({ flow, graph, kind }: Part, from: number, to: number): string {
  const block = graph.blocks[from];
  if (kind === "dominators" || !block) return "";
  if (to <= from) return "back";
  if (!flow.rows.text(block.line + block.instructions).includes("OpBranchConditional")) return "";
  return block.successors[0] === to ? "if-true" : "if-false";
}

/** Starts and ends at the outer points, and bends towards those between. */
function curveThrough(points: readonly Point[]): string {
  const spell = ({ x, y }: Point): string => `${x} ${y}`;
  const pieces = points.map((point, index) => {
    const next = points[index + 1];
    if (index === 0 || !next) return `${index === 0 ? "M" : "L"}${spell(point)}`;
    return `Q${spell(point)} ${spell({ x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 })}`;
  });
  return pieces.join("");
}

interface BlockProps {
  part: Part;
  index: number;
  centre: Point;
  /** Whether it lies on every path to the block that is pointed at. */
  dominates: boolean;
}

function Block({ part, index, centre, dominates }: BlockProps): JSX.Element | null {
  const block = part.graph.blocks[index];
  const origin = useMemo(() => block && sourceOf(part.flow, block), [block]);
  if (!block) return null;
  const { name, instructions, successors, isReachable } = block;
  const source = origin && compiled.value?.program.files[origin.file]?.text;
  const range = isStale.value ? undefined : origin;
  const away = successors.filter((to) => to < part.first || to >= part.end).length;
  const hover = (isOver: boolean): void => {
    hovered.value = isOver ? index : undefined;
    point(isOver ? range : undefined);
  };
  const isLit = litBlocks.value.has(index);
  const { width, height } = NODE_SIZE;
  return (
    <button
      class={`block ${isLit ? "lit" : ""} ${dominates ? "dominates" : ""} ${isReachable ? "" : "unreachable"}`}
      style={{
        left: `${centre.x - width / 2}px`,
        top: `${centre.y - height / 2}px`,
        width: `${width}px`,
        height: `${height}px`,
      }}
      title={instructionsOf(part.flow, block).join("\n")}
      onMouseEnter={() => hover(true)}
      onMouseLeave={() => hover(false)}
      onFocus={() => hover(true)}
      onBlur={() => hover(false)}
      onClick={() => {
        select(range, "tree");
        clicked.value = { index, made: selection.value };
      }}
    >
      <strong>%{name}</strong>
      <span class="growth">{instructions}</span>
      <code>{origin && source?.slice(origin.from, Math.min(origin.to, origin.from + 40))}</code>
      {away > 0 && part.kind === "branches" && <span class="away">{counted(away, "edge")} off the page</span>}
    </button>
  );
}
