/** The choices that a SPIR-V or WGSL source has in place of a stage and a dialect. */

import { batch } from "@preact/signals";
import type { JSX } from "preact";
import type { ShaderSummary } from "../generated/compiler";
import { catalog, latest } from "../state/results";
import { options, setOptions, shownEntry } from "../state/workspace";
import { Popover } from "../widgets/Popover";
import { Select } from "../widgets/Select";

export function EntryPoints({ shader }: { shader: ShaderSummary }): JSX.Element {
  const choices = shader.entryPoints.map(({ name, stage }) => {
    const description = catalog.value?.stages.find((known) => known.name === stage)?.description;
    return { value: name, label: description ? `${name} (${description})` : name };
  });
  return (
    <>
      {choices.length > 0 && (
        <Select<string | undefined>
          label="Entry point"
          choices={
            shader.entry ? choices : [{ value: undefined, label: "Choose an entry point" }, ...choices]
          }
          chosen={shader.entry}
          onChoose={(name) => name && chooseEntry(shader, name)}
        />
      )}
      {shader.overrides.length > 0 && (
        <Popover label="Overrides" button="Overrides">
          {() => <Overrides shader={shader} />}
        </Popover>
      )}
      <span class="status">{shader.source}</span>
    </>
  );
}

/** An entry point that draws takes the place of the one of its stage, and the others stay. */
function chooseEntry({ entryPoints }: ShaderSummary, name: string): void {
  const stage = entryPoints.find((entry) => entry.name === name)?.stage;
  const running = latest.value?.summary.shaders ?? [];
  const partners = running.filter((other) => ![stage, other.stage].includes("comp") && other.stage !== stage);
  batch(() => {
    shownEntry.value = name;
    if (running.some(({ entry }) => entry === name)) return;
    setOptions({ entries: [...partners.flatMap(({ entry }) => entry ?? []), name] });
  });
}

function Overrides({ shader }: { shader: ShaderSummary }): JSX.Element {
  const { constants = [] } = options.value;
  const set = (name: string, value: string): void => {
    const others = constants.filter((constant) => !constant.startsWith(`${name}=`));
    setOptions({ constants: value ? [...others, `${name}=${value}`] : others });
  };
  return (
    <div class="form">
      {shader.overrides.map(({ name, type, hasDefault }) => (
        <label key={name}>
          <code>{`${name}: ${type}`}</code>
          <input
            class="field"
            placeholder={hasDefault ? "Its default" : "It needs a value"}
            spellcheck={false}
            defaultValue={constants
              .find((constant) => constant.startsWith(`${name}=`))
              ?.slice(name.length + 1)}
            onInput={({ currentTarget }) => set(name, currentTarget.value.trim())}
          />
        </label>
      ))}
    </div>
  );
}
