/** A field for one finite number, which leaves half-typed text alone. */

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";

interface NumberFieldProps {
  label: string;
  value: number;
  /** What the arrow keys add. Shift makes it ten times as much. */
  step: number;
  onChange: (value: number) => void;
}

export function NumberField({ label, value, step, onChange }: NumberFieldProps): JSX.Element {
  const typed = useSignal<string | undefined>(undefined);
  const isNumber = (text: string): boolean => text.trim() !== "" && Number.isFinite(Number(text));
  const nudge = (event: KeyboardEvent): void => {
    const direction = Number(event.key === "ArrowUp") - Number(event.key === "ArrowDown");
    if (direction === 0) return;
    event.preventDefault();
    typed.value = undefined;
    onChange(Number((value + direction * step * (event.shiftKey ? 10 : 1)).toPrecision(12)));
  };
  return (
    <input
      class="field number-field"
      aria-label={label}
      aria-invalid={typed.value !== undefined && !isNumber(typed.value)}
      title={String(value)}
      value={typed.value ?? (Number.isInteger(value) ? value : Number(value.toPrecision(4)))}
      onInput={({ currentTarget: { value: text } }) => {
        typed.value = text;
        if (isNumber(text)) onChange(Number(text));
      }}
      onKeyDown={nudge}
      onBlur={() => (typed.value = undefined)}
    />
  );
}
