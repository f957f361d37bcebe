/** Line icons on a 16 by 16 grid, in the colour of the text around them. */

import type { JSX } from "preact";

const PATHS = {
  add: "M8 3v10M3 8h10",
  approximate: "M3 6.5c3-4 7 2 10-1.5M3 11c3-4 7 2 10-1.5",
  bug: "M5 6.5h6V10a3 3 0 01-6 0zM6 6.5V5a2 2 0 014 0v1.5M2.5 9H5M11 9h2.5M3 5l2 1.75M13 5l-2 1.75M3 13.25l2.4-1.75M13 13.25l-2.4-1.75",
  check: "M3 8.5l3.2 3.2L13 4.5",
  clamp: "M2.5 3v10M13.5 3v10M5 8h6M6.5 6L4.75 8l1.75 2M9.5 6l1.75 2-1.75 2",
  close: "M4 4l8 8M12 4l-8 8",
  collapse: "M5 2.5l3 3 3-3M5 13.5l3-3 3 3M3 8h10",
  copy: "M6 5.5h6.5a1 1 0 011 1V13a1 1 0 01-1 1H6a1 1 0 01-1-1V6.5a1 1 0 011-1zM2.5 10.5V3.5a1 1 0 011-1h7",
  dash: "M5.5 8h5",
  down: "M4.5 6.5L8 10l3.5-3.5",
  download: "M8 2.5v8M4.75 7.5L8 10.75l3.25-3.25M3 13.5h10",
  error: "M8 2a6 6 0 100 12A6 6 0 008 2zM6 6l4 4M10 6l-4 4",
  expand: "M5 5l3-3 3 3M5 11l3 3 3-3M3 8h10",
  filter: "M2.5 4h11M4.5 8h7M6.5 12h3",
  image: "M3.5 3h9a1 1 0 011 1v8a1 1 0 01-1 1h-9a1 1 0 01-1-1V4a1 1 0 011-1zM2.5 11l3.5-3.5 5 5.5M10.5 6v.1",
  info: "M8 2a6 6 0 100 12A6 6 0 008 2zM8 7.5V11M8 5.2v.1",
  link: "M6.75 9.25a2.8 2.8 0 004 0l2.2-2.2a2.8 2.8 0 00-4-4l-.7.7M9.25 6.75a2.8 2.8 0 00-4 0l-2.2 2.2a2.8 2.8 0 004 4l.7-.7",
  mutation: "M2 4.5h2.5l6 7H14M2 11.5h2.5l6-7H14M12 2.5l2 2-2 2M12 9.5l2 2-2 2",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  play: "M5 3.25v9.5L12.5 8z",
  rename: "M3 13l.6-2.8 7.2-7.2 2.2 2.2-7.2 7.2zM9.5 4.3l2.2 2.2",
  repeat: "M3 7.5V7a2.5 2.5 0 012.5-2.5H13M11 2.5l2 2-2 2M13 8.5V9a2.5 2.5 0 01-2.5 2.5H3M5 9.5l-2 2 2 2",
  reset: "M3 3v3.25h3.25M3.3 6.2A5 5 0 113.4 10",
  search: "M7 2.75a4.25 4.25 0 100 8.5 4.25 4.25 0 000-8.5zM10.25 10.25l3.25 3.25",
  texels: "M3 3h10v10H3zM8 3v10M3 8h10",
  theme: "M8 2a6 6 0 100 12A6 6 0 008 2zM8 2v12M8 4.5l3.5 0M8 6.8h5.5M8 9.2h5.5M8 11.5h3.5",
  unequal: "M3 6h10M3 10h10M10.5 2.5l-5 11",
  unknown: "M5.5 5.75a2.5 2.5 0 113.6 2.25C8.4 8.4 8 8.8 8 9.75M8 12.4v.1",
  up: "M4.5 9.5L8 6l3.5 3.5",
  warning: "M8 2.5l6 10.75H2zM8 6.75v3M8 11.5v.1",
} as const;

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  onClick: () => void;
  disabled?: boolean;
  pressed?: boolean;
}

/** A button that shows only an icon, and says its label on hover and to screen readers. */
export function IconButton({ icon, label, onClick, disabled, pressed }: IconButtonProps): JSX.Element {
  return (
    <button
      class="icon-button"
      title={label}
      aria-label={label}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
