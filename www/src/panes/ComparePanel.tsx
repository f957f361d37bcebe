/** Two outputs of the program side by side: the page's own, and one under other options. */

import type { JSX } from "preact";
import type { Catalog, Options } from "../generated/compiler";
import { otherOptions, type Side, sides } from "../state/comparison";
import { catalog } from "../state/results";
import { compared, files, options, setOptions } from "../state/workspace";
import { choicesOf, Select } from "../widgets/Select";
import { Switch } from "../widgets/Switch";
import { counted, Empty, lineCount, Prose } from "../widgets/text";
import { CodeRows } from "./CodeRows";
import { formatLabel, glslVersionLabel } from "./labels";

export function ComparePanel(): JSX.Element | null {
  if (!catalog.value) return null;
  const [own, other] = sides.value;
  const changeOther = (change: Options): void => {
    compared.value = { ...otherOptions.value, ...change };
  };
  const changeOwn = (change: Options): void => {
    changeOther({});
    setOptions(change);
  };
  return (
    <div class="comparison">
      <Column
        name="This output"
        catalog={catalog.value}
        chosen={options.value}
        side={own}
        onChange={changeOwn}
      />
      <Column
        name="The other"
        catalog={catalog.value}
        chosen={otherOptions.value}
        side={other}
        onChange={changeOther}
      >
        <button
          class="button outlined"
          title="Keep all of today's options and passes here, and then change them in the page"
          onClick={() => (compared.value = options.value)}
        >
          Pin these options
        </button>
      </Column>
    </div>
  );
}

interface ColumnProps {
  name: string;
  catalog: Catalog;
  chosen: Options;
  side: Side | undefined;
  onChange: (change: Options) => void;
  children?: JSX.Element;
}

function Column({ name, catalog, chosen, side, onChange, children }: ColumnProps): JSX.Element {
  const { to, glslVersion, optimize = false, preset, passes = [], skip = [], pipeline } = chosen;
  const presets = catalog.presets.map(({ name, title }) => ({ value: name, label: title }));
  const facts = [
    pipeline
      ? "own pipeline"
      : [...passes.map((pass) => `+${pass}`), ...skip.map((pass) => `−${pass}`)].join(" "),
    side && "code" in side && counted(lineCount(side.code.listing.text), "line"),
  ];
  return (
    <section aria-label={name}>
      <div class="choices">
        <Select
          label={`${name}: format`}
          choices={choicesOf(catalog.formats, formatLabel)}
          chosen={to}
          onChoose={(to) => onChange({ to, skip: [] })}
        />
        {to === "glsl" && (
          <Select
            label={`${name}: GLSL version`}
            choices={[
              { value: undefined, label: "Same version" },
              ...choicesOf(catalog.glslVersions, glslVersionLabel),
            ]}
            chosen={glslVersion}
            onChoose={(glslVersion) => onChange({ glslVersion, skip: [] })}
          />
        )}
        <Select
          label={`${name}: preset`}
          choices={[{ value: undefined, label: "No preset" }, ...presets]}
          chosen={preset}
          onChoose={(preset) => onChange({ preset, pipeline: undefined })}
        />
        <Switch
          label="-O"
          title="Run the optimiser"
          isOn={optimize}
          onChange={(optimize) => onChange({ optimize, pipeline: undefined })}
        />
        {children}
        <span class="status">{facts.filter(Boolean).join(" · ")}</span>
      </div>
      {side && <Shown name={name} side={side} />}
    </section>
  );
}

function Shown({ name, side }: { name: string; side: Side }): JSX.Element {
  if ("problem" in side)
    return (
      <Empty icon="error">
        <Prose text={side.problem} />
      </Empty>
    );
  const isLinked = side.files.every((file, index) => file === files.value[index]);
  return (
    <CodeRows
      label={name}
      code={side.code}
      isLinked={isLinked}
      selector={name === "The other" ? "other" : "compared"}
    />
  );
}
