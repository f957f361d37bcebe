/** A check box with its label. */

import type { JSX } from "preact";

interface SwitchProps {
  label: string;
  title: string;
  isOn: boolean;
  onChange: (isOn: boolean) => void;
}

export function Switch({ label, title, isOn, onChange }: SwitchProps): JSX.Element {
  return (
    <label class="switch" title={title}>
      <input type="checkbox" checked={isOn} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}
