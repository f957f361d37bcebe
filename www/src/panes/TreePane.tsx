/** The syntax tree at the chosen step. */

import { computed, signal } from "@preact/signals";
import type { JSX } from "preact";
import { useFindable } from "../find/state";
import type { SourceRange } from "../generated/compiler";
import type { Observed } from "../generated/runner";
import { Explanation } from "../glossary";
import { isSameRange, leadingOffset, litClass, piecesOver } from "../listing/Listing";
import { type Folds, Outline } from "../listing/Outline";
import { lastAtMost } from "../listing/Rows";
import type { Tree, TreeNode } from "../listing/Tree";
import { tree } from "../state/listings";
import { isPointing, lit, point, select } from "../state/pointing";
import { failure, latest } from "../state/results";
import { hasValues, valuesOf } from "../state/values";
import { generation } from "../state/workspace";
import { Icon, IconButton } from "../widgets/Icon";
import { Memo } from "../widgets/Memo";
import { Empty, Prose } from "../widgets/text";
import { numberAt, type RowAttributes, VirtualList } from "../widgets/VirtualList";
import { useCursor } from "./Pane";
import { ValueChip } from "./Values";

/** Levels of indentation that the shallowest row in view may have. Past that the rows slide left together. */
const DEEPEST_MARGIN = 10;
const ALL_OPEN: Folds = { topFolded: false, flipped: [] };

const folds = signal(ALL_OPEN);
generation.subscribe(() => (folds.value = ALL_OPEN));

const outline = computed(() => tree.value && new Outline(tree.value, folds.value));
const litPieces = computed(() => (lit.value && tree.value?.listing.counterparts(lit.value)) ?? []);
/** The node under the mouse. Several nodes can have one source range, so what is lit does not tell. */
const hovered = signal<number | undefined>(undefined);

export const TREE_VIEW = { label: "AST", Header, Body, Footer: NodeDetails };

function Header(): JSX.Element {
  const { shader, step = 0, summary } = latest.value ?? {};
  const stepName = shader?.steps.slice(0, step + 1).findLast(({ level }) => level === "ast")?.name;
  return (
    <>
      <span class="subtitle">
        {stepName && (summary?.failed && step === 0 ? "as far as it parses" : `after ${stepName}`)}
      </span>
      <IconButton
        icon="collapse"
        label="Fold all"
        onClick={() => (folds.value = { topFolded: true, flipped: [] })}
      />
      <IconButton icon="expand" label="Unfold all" onClick={() => (folds.value = ALL_OPEN)} />
    </>
  );
}

function Body(): JSX.Element | null {
  const { generation = 0, shader } = latest.value ?? {};
  if (outline.value?.shown.length)
    return (
      <TreeRows key={`${generation} ${shader?.file ?? 0} ${shader?.entry ?? ""}`} outline={outline.value} />
    );
  return (latest.value ?? failure.value) ? <Empty>There is no tree to show.</Empty> : null;
}

function TreeRows({ outline }: { outline: Outline }): JSX.Element {
  const { tree, shown } = outline;
  const sourceOf = (node: number | undefined): SourceRange | undefined =>
    node === undefined ? undefined : tree.listing.sourceAt(tree.rows.start(node));
  const cursor = useCursor("tree", tree, (range) => {
    const offset = leadingOffset(tree.listing.counterparts(range));
    return offset === undefined ? undefined : { row: unfoldTo(outline, tree.rows.at(offset)) };
  });
  const moveTo = (row: number): void => {
    cursor.value = { row, nearby: true };
    select(sourceOf(shown[row]), "tree");
  };
  useFindable(outline, {
    count: tree.rows.count,
    textOf: (node) =>
      nodeParts(tree.node(node))
        .map(([, text]) => text)
        .join(""),
    show(node) {
      cursor.value = { row: unfoldTo(outline, node) };
      select(sourceOf(node), "tree");
    },
  });
  const flip = (node: number): void => {
    if (tree.hasChildren(node)) folds.value = outline.flipping([node]);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const row = cursor.value?.row ?? -1;
    const node = shown[row];
    if (node === undefined || !["ArrowLeft", "ArrowRight", "Enter", " "].includes(event.key)) return;
    event.preventDefault();
    const isOpen = tree.hasChildren(node) && !outline.isFolded(node);
    if (event.key === "ArrowRight" && isOpen) moveTo(row + 1);
    else if (event.key !== "ArrowLeft" || isOpen) flip(node);
    else if (tree.parent(node) >= 0) moveTo(lastAtMost(shown, tree.parent(node)));
  };
  const hover = (node: number | undefined): void => {
    if (hovered.value === node) return;
    hovered.value = node;
    point(sourceOf(node));
  };

  const pointedAt =
    isPointing.value && hovered.value === undefined ? leadingOffset(litPieces.value) : undefined;

  return (
    <div
      class="fill"
      onMouseMove={(event) => hover(shown[numberAt(event, "row") ?? -1])}
      onMouseLeave={() => hover(undefined)}
      onClick={(event) => {
        const [row, node] = [numberAt(event, "row"), shown[numberAt(event, "fold") ?? -1]];
        if (node !== undefined) flip(node);
        if (row !== undefined) moveTo(row);
      }}
    >
      <VirtualList
        label="AST"
        role="tree"
        class="tree"
        count={shown.length}
        cursor={cursor.value}
        glimpse={pointedAt === undefined ? undefined : lastAtMost(shown, tree.rows.at(pointedAt))}
        explain={(row) => <Explanation glossary="nodes" names={[tree.node(shown[row] ?? 0).kind]} />}
        onMove={moveTo}
        onKeyDown={onKeyDown}
      >
        {(rows) => renderRows(outline, rows)}
      </VirtualList>
    </div>
  );
}

/** Opens the folds that hide `node`, and returns its row in the list. */
function unfoldTo(before: Outline, node: number): number {
  const hiding = before.hiding(node);
  if (hiding.length > 0) folds.value = before.flipping(hiding);
  return lastAtMost((outline.value ?? before).shown, node);
}

function renderRows(outline: Outline, rows: RowAttributes[]): JSX.Element[] {
  const { tree, shown } = outline;
  const items = rows.map((attributes) => {
    const index = shown[attributes["data-row"]] ?? 0;
    const [start, end] = [tree.rows.start(index), tree.rows.start(outline.after(index))];
    return { attributes, index, start, end, node: tree.node(index) };
  });
  const pieces = piecesOver(litPieces.value, items[0]?.start ?? 0, items.at(-1)?.end ?? 0);
  const margin = Math.max(0, Math.min(...items.map(({ node }) => node.depth)) - DEEPEST_MARGIN);
  return items.map(({ attributes: { key, ...attributes }, index, start, end, node }) => {
    const isOpen = tree.hasChildren(index) ? !outline.isFolded(index) : undefined;
    const light = litClass(piecesOver(pieces, start, end));
    const observed = observedAt(tree, index);
    const inputs = [
      observed,
      attributes["data-row"],
      attributes["aria-selected"],
      tree.rows.text(index),
      isOpen,
      light,
      margin,
    ];
    return (
      <Memo key={key} inputs={inputs}>
        {() => (
          <div
            {...attributes}
            class={`row ${light}`}
            role="treeitem"
            aria-level={node.depth + 1}
            aria-expanded={isOpen}
          >
            <span class="indent" style={{ width: `calc(${node.depth - margin} * var(--indent))` }} />
            <span class="twisty" data-fold={attributes["data-row"]} />
            {nodeParts(node).map(([look, text]) => (
              <span class={look}>{text}</span>
            ))}
            {observed && <ValueChip observed={observed} />}
          </div>
        )}
      </Memo>
    );
  });
}

/** All of a macro's expansion has one range, and its values are those of the outermost expression. */
function observedAt(tree: Tree, node: number): Observed | undefined {
  if (!hasValues.value || !tree.node(node).type) return undefined;
  const sourceOf = (row: number): SourceRange | undefined => tree.listing.sourceAt(tree.rows.start(row));
  const [range, parent] = [sourceOf(node), tree.parent(node)];
  return parent >= 0 && tree.node(parent).type && isSameRange(range, sourceOf(parent))
    ? undefined
    : valuesOf(range);
}

/** The pieces of a node's row, each with its class. */
function nodeParts({ role, kind, label, precision, type, value }: TreeNode): [look: string, text: string][] {
  const parts: [string, string][] = [
    ["role", role && `${role}: `],
    ["kind", kind],
    ["label", label && ` ${label}`],
    [`precision ${precision}`, precision && ` ${precision}`],
    ["type", type && ` ${type}`],
    ["number", value && value !== label ? ` = ${value}` : ""],
  ];
  return parts.filter(([, text]) => text);
}

/** Says in full what the row of the node under the mouse, or of the lit one, may have no room for. */
function NodeDetails(): JSX.Element | null {
  if (!tree.value) return null;
  const { rows } = tree.value;
  const offset = leadingOffset(litPieces.value);
  const index = hovered.value ?? (offset === undefined ? undefined : rows.at(offset));
  const node = index === undefined || index >= rows.count ? undefined : tree.value.node(index);
  if (!node?.type) return <span class="details hint">Point at an expression for its precision</span>;
  return (
    <span class="details">
      <Icon name="info" />
      <span>
        <code>{`${node.precision} ${node.type}`.trim()}</code>
        {node.origin && <Prose text={` ${node.origin}`} />}
        {node.value && <code>{` = ${node.value}`}</code>}
      </span>
    </span>
  );
}
