/** The options that have no place in a pane's own bars. */

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Catalog } from "../generated/compiler";
import { formatLabel, glslVersionLabel } from "../panes/labels";
import { catalog } from "../state/results";
import { options, setOptions, setTarget } from "../state/workspace";
import { Icon } from "../widgets/Icon";
import { Popover } from "../widgets/Popover";
import { choicesOf, Select } from "../widgets/Select";
import { Prose } from "../widgets/text";

export function OptionsMenu(): JSX.Element {
  const { fromVersion, defines, constants, includeDirs, debug, pipeline } = options.value;
  const setCount = [
    fromVersion,
    defines?.length,
    constants?.length,
    includeDirs?.length,
    debug,
    pipeline,
  ].filter(Boolean).length;
  const button = ["Options", setCount > 0 && <span class="badge">{setCount}</span>, <Icon name="down" />];
  return (
    <Popover label="Options" button={button}>
      {() => catalog.value && <OptionsForm catalog={catalog.value} />}
    </Popover>
  );
}

function OptionsForm({ catalog }: { catalog: Catalog }): JSX.Element {
  const { to, fromVersion, defines, constants, includeDirs, debug = false, pipeline } = options.value;
  const [defaultVersion] = catalog.fromVersions;
  return (
    <div class="form">
      <span>Output</span>
      <Select
        label="Output format"
        choices={choicesOf(catalog.formats, formatLabel)}
        chosen={to}
        onChoose={(to) => setTarget({ to })}
      />
      <span>
        <Prose text="Without `#version`" />
      </span>
      <Select
        label="Default version"
        choices={choicesOf(catalog.fromVersions, glslVersionLabel)}
        chosen={fromVersion ?? defaultVersion}
        onChoose={(version) => setOptions({ fromVersion: version === defaultVersion ? undefined : version })}
      />
      <Lines
        label="Defines"
        hint={"NAME\nNAME=VALUE"}
        lines={defines}
        onChange={(defines) => setOptions({ defines })}
      />
      <Lines
        label="Constants"
        hint="ID=VALUE, for specialisation constants and overrides"
        lines={constants}
        onChange={(constants) => setOptions({ constants })}
      />
      <Lines
        label="Include folders"
        hint="lib, so that <a.glsl> finds the tab lib/a.glsl"
        lines={includeDirs}
        onChange={(includeDirs) => setOptions({ includeDirs })}
      />
      <Lines
        label="Exact pipeline"
        hint="A pass a line, in place of the target’s own order"
        lines={pipeline}
        onChange={(names) =>
          setOptions({
            pipeline: names.length > 0 ? names : undefined,
            passes: [],
            skip: [],
            preset: undefined,
          })
        }
      />
      <label class="check whole">
        <input
          type="checkbox"
          checked={debug}
          onChange={(event) => setOptions({ debug: event.currentTarget.checked })}
        />
        Debug information
        <span class="hint">the source and its lines, in SPIR-V</span>
      </label>
    </div>
  );
}

interface LinesProps {
  label: string;
  hint: string;
  lines: readonly string[] | undefined;
  onChange: (lines: string[]) => void;
}

/** The field keeps the text as typed, with the blank lines that the option leaves out. */
function Lines({ label, hint, lines = [], onChange }: LinesProps): JSX.Element {
  const [text, setText] = useState(lines.join("\n"));
  return (
    <label>
      {label}
      <textarea
        class="field"
        rows={Math.max(2, text.split("\n").length)}
        placeholder={hint}
        spellcheck={false}
        value={text}
        onInput={({ currentTarget: { value } }) => {
          setText(value);
          onChange(
            value
              .split("\n")
              .map((line) => line.trim())
              .filter(Boolean),
          );
        }}
      />
    </label>
  );
}
