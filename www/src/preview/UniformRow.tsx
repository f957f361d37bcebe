/** The controls for one uniform: a field for each number, and a slider or a colour well where one suits. */

import { useComputed } from "@preact/signals";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { SceneUniform } from "../generated/runner";
import { setUniform } from "../state/inputs";
import { preview } from "../state/workspace";
import { IconButton } from "../widgets/Icon";
import { NumberField } from "../widgets/NumberField";

const COLOUR_NAME = /colou?r|tint|albedo|diffuse|emissive|ambient/i;

interface ControlProps {
  name: string;
  values: number[];
}

export function UniformRow({ uniform: { name, type, defaults } }: { uniform: SceneUniform }): JSX.Element {
  // The scene lags behind a drag, so the numbers come from the workspace.
  const own = useComputed(() => preview.value.values?.find((value) => value.name === name)?.numbers).value;
  const values = own?.length === defaults.length ? own : defaults;
  const isWhole = /^(u?int|[iu]\d*vec)/.test(type);
  const set = (index: number, value: number): void => {
    const whole = type.startsWith("u") ? Math.max(0, Math.round(value)) : Math.round(value);
    setUniform(name, values.with(index, isWhole ? whole : value));
  };
  const control = (value: number, index: number): JSX.Element => {
    const label = values.length > 1 ? `${name}, number ${index + 1}` : name;
    if (!type.startsWith("b"))
      return (
        <NumberField label={label} value={value} step={isWhole ? 1 : 0.1} onChange={(to) => set(index, to)} />
      );
    return (
      <input
        type="checkbox"
        aria-label={label}
        checked={value !== 0}
        onChange={() => set(index, Number(!value))}
      />
    );
  };
  // A matrix is given by columns, and shown as it is written on paper.
  const columns = Number(/mat(\d)/.exec(type)?.[1] ?? values.length);
  return (
    <div class="input-row">
      <code class="input-name" title={`${type} ${name}`}>
        {name}
      </code>
      <div class="input-controls">
        {type === "float" && <Slider name={name} values={values} usual={defaults[0] ?? 0} />}
        {/^vec[34]$/.test(type) && COLOUR_NAME.test(name) && <ColourWell name={name} values={values} />}
        <div class="numbers" style={{ "--rows": values.length / columns }}>
          {values.map(control)}
        </div>
      </div>
      {values === own && (
        <IconButton icon="reset" label={`Reset ${name}`} onClick={() => setUniform(name, undefined)} />
      )}
    </div>
  );
}

/** It reaches to the power of ten above the default and the value, and as far below 0 if either is negative. */
function Slider({ name, values: [value = 0], usual }: ControlProps & { usual: number }): JSX.Element {
  // Its ends only ever move apart, or they would slip away under a drag.
  const ends = useRef({ reach: 1, isSigned: false }).current;
  ends.reach = 10 ** Math.ceil(Math.log10(Math.max(ends.reach, Math.abs(usual), Math.abs(value))));
  ends.isSigned ||= Math.min(usual, value) < 0;
  const { reach, isSigned } = ends;
  return (
    <input
      type="range"
      aria-label={`Slide ${name}`}
      min={isSigned ? -reach : 0}
      max={reach}
      step={reach / 1000}
      value={value}
      onInput={(event) => setUniform(name, [event.currentTarget.valueAsNumber])}
    />
  );
}

function ColourWell({ name, values }: ControlProps): JSX.Element {
  const byte = (channel: number): string =>
    Math.round(255 * Math.max(0, Math.min(1, channel)))
      .toString(16)
      .padStart(2, "0");
  const choose = (hex: string): void => {
    const channels = [1, 3, 5].map((at) => Number((parseInt(hex.slice(at, at + 2), 16) / 255).toFixed(3)));
    setUniform(name, [...channels, ...values.slice(3)]);
  };
  return (
    <input
      type="color"
      aria-label={`Colour of ${name}`}
      value={`#${values.slice(0, 3).map(byte).join("")}`}
      onInput={(event) => choose(event.currentTarget.value)}
    />
  );
}
