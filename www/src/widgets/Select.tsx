/** A drop-down list of values, one of which may be "not set". */

import type { JSX } from "preact";
import { Icon } from "./Icon";

export interface Choice<T> {
  value: T;
  label: string;
}

interface SelectProps<T> {
  label: string;
  choices: readonly Choice<T>[];
  chosen: T;
  onChoose: (value: T) => void;
}

export function Select<T>({ label, choices, chosen, onChoose }: SelectProps<T>): JSX.Element {
  return (
    <span class="select">
      <select
        aria-label={label}
        title={label}
        value={choices.findIndex((choice) => choice.value === chosen)}
        onChange={(event) => {
          const choice = choices[event.currentTarget.selectedIndex];
          if (choice) onChoose(choice.value);
        }}
      >
        {choices.map((choice, index) => (
          <option value={index}>{choice.label}</option>
        ))}
      </select>
      <Icon name="down" />
    </span>
  );
}

export function choicesOf(values: readonly string[], labelOf: (value: string) => string): Choice<string>[] {
  return values.map((value) => ({ value, label: labelOf(value) }));
}
