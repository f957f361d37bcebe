/** The line between two panes, which can be dragged, or moved with the arrow keys. */

import type { JSX } from "preact";

/** How far an arrow key moves the line, as a share of the whole. */
const STEP = 0.02;

interface SplitterProps {
  label: string;
  orientation: "vertical" | "horizontal";
  /** Where the line is, from 0 to 1 across its parent. */
  position: number;
  onMove: (position: number) => void;
  onReset: () => void;
}

export function Splitter({ label, orientation, position, onMove, onReset }: SplitterProps): JSX.Element {
  const isVertical = orientation === "vertical";
  const [back, forward] = isVertical ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"];
  return (
    <div
      class="splitter"
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={orientation}
      aria-valuenow={Math.round(position * 100)}
      onDblClick={onReset}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ currentTarget, pointerId, clientX, clientY }) => {
        const box = currentTarget.parentElement?.getBoundingClientRect();
        if (!box || !currentTarget.hasPointerCapture(pointerId)) return;
        onMove(isVertical ? (clientX - box.left) / box.width : (clientY - box.top) / box.height);
      }}
      onKeyDown={({ key }) => {
        if (key === back) onMove(position - STEP);
        if (key === forward) onMove(position + STEP);
      }}
    />
  );
}
