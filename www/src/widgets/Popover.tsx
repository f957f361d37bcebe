/** A button that opens a panel under itself. The browser closes it on Escape or a click outside. */

import { useSignal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { rowAfterKey } from "./keys";

/** The least room, in pixels, between a panel and the window's edge. */
const MARGIN = 8;

interface PopoverProps {
  label: string;
  button: ComponentChildren;
  buttonClass?: string;
  /** Called only while the panel is open. */
  children: (close: () => void) => ComponentChildren;
}

export function Popover({ label, button, buttonClass = "button", children }: PopoverProps): JSX.Element {
  const id = useId();
  const isOpen = useSignal(false);
  const anchor = useRef<HTMLButtonElement>(null);
  const panel = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (isOpen.value && anchor.current && panel.current) placeUnder(panel.current, anchor.current);
  }, [isOpen.value]);

  return (
    <>
      <button ref={anchor} class={buttonClass} aria-label={label} popoverTarget={id}>
        {button}
      </button>
      <div
        ref={panel}
        id={id}
        class="popover"
        popover="auto"
        role="dialog"
        aria-label={label}
        onBeforeToggle={(event) => (isOpen.value = event.newState === "open")}
        onKeyDown={stepThroughItems}
      >
        {isOpen.value && children(() => panel.current?.hidePopover())}
      </div>
    </>
  );
}

function placeUnder(panel: HTMLElement, anchor: HTMLElement): void {
  const { left, bottom } = anchor.getBoundingClientRect();
  const top = bottom + MARGIN / 2;
  // The panel may not be laid out yet, so the style sheet's width keeps it inside the window.
  panel.style.left = `max(${MARGIN}px, min(${left}px, 100vw - var(--width) - ${MARGIN}px))`;
  panel.style.top = `${top}px`;
  panel.style.maxHeight = `calc(100dvh - ${top + MARGIN}px)`;
}

function stepThroughItems(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>(".menu-item")];
  const current = items.findIndex((item) => item === event.target);
  const next = current < 0 ? undefined : rowAfterKey(event, current, items.length);
  if (next !== undefined) items[next]?.focus();
}

interface MenuItemProps {
  title: string;
  detail?: string;
  onClick: () => void;
}

export function MenuItem({ title, detail, onClick }: MenuItemProps): JSX.Element {
  return (
    <button class="menu-item" onClick={onClick}>
      <span class="menu-title">{title}</span>
      {detail && <span class="menu-detail">{detail}</span>}
    </button>
  );
}
