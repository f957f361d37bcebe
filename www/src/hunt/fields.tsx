/** The controls that the Hunt's forms share. */

import { type Signal, signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { Choices, Programs } from "../generated/hunt";
import { glslVersionLabel } from "../panes/labels";
import { messageOf, warn } from "../state/notices";
import { choicesOf, Select } from "../widgets/Select";
import { Switch } from "../widgets/Switch";
import { callHunter } from "./client";
import { progress } from "./campaign";

const KINDS: Partial<Record<string, string>> = {
  fragment: "Fragment shader",
  pair: "Vertex and fragment",
  compute: "Compute shader",
};

/** What is generated, for a campaign and for the editor alike. */
export const programs = signal<Programs>(progress.peek()?.campaign.programs ?? { without: [] });

const choices = signal<Choices | undefined>(undefined);

interface CountProps {
  label: string;
  value: number;
  least?: number;
  most?: number;
  onChange: (value: number) => void;
}

/** A field for a whole number. The browser keeps its form from being sent while it holds anything else. */
export function Count({ label, value, least = 0, most = 2 ** 52, onChange }: CountProps): JSX.Element {
  return (
    <input
      class="field whole-number"
      type="number"
      required
      aria-label={label}
      min={least}
      max={most}
      defaultValue={value}
      onInput={({ currentTarget: { valueAsNumber } }) =>
        Number.isFinite(valueAsNumber) && onChange(valueAsNumber)
      }
    />
  );
}

export function bound(count: Signal<number>): Pick<CountProps, "value" | "onChange"> {
  return { value: count.value, onChange: (value) => (count.value = value) };
}

/** A handler that sends a form to `action`, and not to a server. */
export function submitting(action: () => unknown): (event: Event) => void {
  return (event) => {
    event.preventDefault();
    action();
  };
}

export function StripsNames({ choice }: { choice: Signal<boolean> }): JSX.Element {
  return (
    <Switch
      label="Strip names and comments"
      title="For a shader that you cannot publish"
      isOn={choice.value}
      onChange={(isOn) => (choice.value = isOn)}
    />
  );
}

/** `unset` are the words for no choice of kind and of language. */
export function ProgramFields({ unset }: { unset: [string, string] }): JSX.Element | null {
  useEffect(() => {
    if (choices.peek()) return;
    callHunter("choices", []).then(
      (given) => (choices.value = given),
      (error: unknown) => warn("hunt", `There is no generator: ${messageOf(error)}.`),
    );
  }, []);
  if (!choices.value) return null;
  const { kinds, languages, features, usualSize, mostSize } = choices.value;
  const { kind, language, size = usualSize, without } = programs.value;
  const set = (change: Partial<Programs>): void => void (programs.value = { ...programs.value, ...change });
  const toggle = (feature: string, isOn: boolean): void =>
    set({ without: features.filter((other) => (other === feature ? !isOn : without.includes(other))) });
  return (
    <>
      <span>Programs</span>
      <span class="line">
        <Select<string | undefined>
          label="Kind of program"
          choices={[{ value: undefined, label: unset[0] }, ...choicesOf(kinds, (it) => KINDS[it] ?? it)]}
          chosen={kind}
          onChoose={(chosen) => set({ kind: chosen })}
        />
        <Select<string | undefined>
          label="Language of the program"
          choices={[{ value: undefined, label: unset[1] }, ...choicesOf(languages, glslVersionLabel)]}
          chosen={language}
          onChoose={(chosen) => set({ language: chosen })}
        />
      </span>
      <span>Size</span>
      <span class="line">
        <Count label="Size" value={size} least={1} most={mostSize} onChange={(it) => set({ size: it })} />
        <span class="hint">statements, roughly</span>
      </span>
      <span>Features</span>
      <details>
        <summary>{without.length === 0 ? "All" : `Without ${without.join(", ")}`}</summary>
        <div class="features">
          {features.map((feature) => (
            <Switch
              label={feature}
              title={`Programs may use ${feature}`}
              isOn={!without.includes(feature)}
              onChange={(isOn) => toggle(feature, isOn)}
            />
          ))}
        </div>
      </details>
    </>
  );
}
