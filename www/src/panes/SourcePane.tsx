/** The editor, with a tab for each file and what the compiler takes the file to be. */

import { useComputed } from "@preact/signals";
import type { JSX } from "preact";
import { editorHost } from "../editor/editor";
import { catalog, latest } from "../state/results";
import { activeFile, activeIndex, changeActiveFile, options, setOptions } from "../state/workspace";
import { Select } from "../widgets/Select";
import { capitalized } from "../widgets/text";
import { lazy } from "../widgets/lazy";
import { FileTabs } from "./FileTabs";
import { glslVersionLabel } from "./labels";
import { Pane } from "./Pane";

const EntryPoints = lazy(async () => (await import("./EntryPoints")).EntryPoints);

const DIALECTS: Partial<Record<string, string>> = { gl: "GL dialect", vulkan: "Vulkan dialect" };

function attachEditor(slot: HTMLElement | null): void {
  slot?.append(editorHost);
}

export function SourcePane(): JSX.Element {
  return (
    <Pane name="source" label="Source" header={<FileTabs />} footer={<Language />}>
      <div class="editor-slot" ref={attachEditor} />
    </Pane>
  );
}

function Language(): JSX.Element | null {
  // A role of `shader` leaves the stage open, as no role does.
  const role = useComputed(() =>
    activeFile.value.role === "shader" ? undefined : activeFile.value.role,
  ).value;
  if (!catalog.value) return null;
  const { stages, dialects } = catalog.value;
  const shaders = latest.value?.summary.shaders;
  const shader = shaders?.find(({ file }) => file === activeIndex.value);
  const shown = latest.value?.shader;
  if (shown && shown.source !== "GLSL") return <EntryPoints shader={shown} />;
  const dialect = options.value.dialect ?? "auto";

  const found = stages.find(({ name }) => name === shader?.stage)?.description ?? (shaders && "included");
  const stageChoices = [
    { value: undefined, label: !role && found ? `Auto: ${found}` : "Auto" },
    ...stages.map(({ name, description }) => ({ value: name, label: capitalized(description) })),
    { value: "include", label: "Included" },
  ];
  const auto = dialect === "auto" && shader ? `Auto: ${DIALECTS[shader.dialect] ?? shader.dialect}` : "Auto";
  const dialectChoices = dialects.map((value) => ({ value, label: DIALECTS[value] ?? auto }));
  return (
    <>
      <Select
        label="Stage"
        choices={stageChoices}
        chosen={role}
        onChoose={(role) => changeActiveFile({ role })}
      />
      <Select
        label="Dialect"
        choices={dialectChoices}
        chosen={dialect}
        onChoose={(dialect) => setOptions({ dialect: dialect === "auto" ? undefined : dialect })}
      />
      {shader && (
        <span class="status">{`${shader.isShadertoy ? "Shadertoy · " : ""}${glslVersionLabel(shader.version)}`}</span>
      )}
    </>
  );
}
