/** Small pieces of wording and of text display. */

import type { ComponentChildren, JSX } from "preact";
import { Icon, type IconName } from "./Icon";

/** "1 error", "2,000 errors". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

/** "+3", "−3", "±0". */
export function signed(change: number): string {
  return `${change === 0 ? "±" : change < 0 ? "−" : "+"}${Math.abs(change)}`;
}

/** A last line break starts no further line. */
export function lineCount(...texts: string[]): number {
  return texts.reduce((sum, text) => sum + (text ? text.replace(/\n$/, "").split("\n").length : 0), 0);
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** The compiler's words, in which backquotes set off code. */
export function Prose({ text }: { text: string }): JSX.Element {
  return <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>;
}

/** Says in a form why it did not work, if it did not. */
export function Failure({ text }: { text: string | undefined }): JSX.Element | null {
  return text ? (
    <p class="line whole" role="alert">
      <Icon name="error" />
      <span>
        <Prose text={`${capitalized(text)}.`} />
      </span>
    </p>
  ) : null;
}

interface MessageProps {
  icon?: IconName;
  children: ComponentChildren;
}

/** Stands in the middle of a pane that has nothing to show, and says why. */
export function Empty({ icon, children }: MessageProps): JSX.Element {
  return (
    <div class="empty">
      {icon && <Icon name={icon} />}
      <p>{children}</p>
    </div>
  );
}

/** A line at the foot of a pane that qualifies what it shows. It floats, so the rows stay put when it comes. */
export function Caveat({ icon = "warning", children }: MessageProps): JSX.Element {
  return (
    <p class="caveat">
      <Icon name={icon} />
      <span>{children}</span>
    </p>
  );
}
