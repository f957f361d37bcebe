/** The output: the result, the shader at the chosen step, or that step's diff. */

import type { JSX } from "preact";
import { call } from "../compiler/client";
import type { OutputView } from "../compiler/service";
import { isSpirv, lanes, output, textExtension } from "../state/listings";
import { messageOf, warn } from "../state/notices";
import {
  type Answer,
  catalog,
  compiled,
  errorCount,
  failure,
  isStale,
  latest,
  shaderIndex,
} from "../state/results";
import { canBeSource, reuseOutput } from "../state/reuse";
import { copy, download } from "../state/transfer";
import { files, options, outputView, setOptions, setTarget } from "../state/workspace";
import { Icon, IconButton } from "../widgets/Icon";
import { MenuItem, Popover } from "../widgets/Popover";
import { choicesOf, Select } from "../widgets/Select";
import { type Tab, Tabs } from "../widgets/Tabs";
import { Caveat, counted, Empty } from "../widgets/text";
import { CodeRows } from "./CodeRows";
import { formatLabel, glslVersionLabel, vulkanLabel } from "./labels";
import { Pane } from "./Pane";

/** The formats that have a tab. Any other takes the place of the last while it is chosen. */
const MAIN_FORMATS = ["spirv", "glsl"];

const FORMAT_USES: Partial<Record<string, string>> = {
  spirv: "For Vulkan",
  glsl: "For WebGL and OpenGL, in any version",
  wgsl: "For WebGPU",
  msl: "For Metal",
  hlsl: "For Direct3D",
  tgsi: "For Mesa’s register machine, with live ranges",
};

const VIEWS: Tab<OutputView>[] = [
  { value: "result", label: "Result" },
  { value: "step", label: "Step" },
  { value: "diff", label: "Diff" },
];

export function OutputPane(): JSX.Element {
  return (
    <Pane name="output" label="Output" header={<Header />} footer={<Footer />}>
      <Body />
    </Pane>
  );
}

function Header(): JSX.Element {
  const format = options.value.to ?? "";
  const formats = MAIN_FORMATS.includes(format) ? MAIN_FORMATS : ["spirv", format || "glsl"];
  const tabs = formats.map((value) => ({ value, label: formatLabel(value) }));
  return (
    <>
      <Tabs label="Format" look="tabs" tabs={tabs} chosen={format} onChoose={(to) => setTarget({ to })} />
      <Popover label="More formats" buttonClass="icon-button" button={<Icon name="down" />}>
        {(close) => (
          <div onClick={close}>
            {catalog.value?.formats.map((to) => (
              <MenuItem title={formatLabel(to)} detail={FORMAT_USES[to]} onClick={() => setTarget({ to })} />
            ))}
          </div>
        )}
      </Popover>
      <span class="spacer" />
      <Tabs
        label="What to show"
        look="segments"
        tabs={VIEWS}
        chosen={outputView.value}
        onChoose={(view) => (outputView.value = view)}
      />
      <Actions />
    </>
  );
}

function Body(): JSX.Element | null {
  const answer = compiled.value;
  const errors = failure.value ? "No answer from the compiler" : counted(errorCount.value, "error");
  if (!answer)
    return errorCount.value > 0 ? (
      <Empty icon="error">{errors}, so no output yet. See Problems.</Empty>
    ) : null;
  const { generation, shader, query, program } = answer;
  const step = query.output === "result" ? "" : query.step.name;
  // Another listing starts at its top, and the same one stays put through edits.
  const key = [generation, shader?.file, shader?.entry, program.options.to, query.output, step].join();
  return (
    <div class={isStale.value ? "fill stale" : "fill"}>
      {step && output.value?.rows.count ? <Caption answer={answer} /> : null}
      {output.value?.rows.count ? (
        <CodeRows
          key={key}
          label="Output"
          code={output.value}
          isLinked={!isStale.value}
          lanes={lanes.value}
        />
      ) : (
        <Empty>{whyEmpty(answer)}</Empty>
      )}
      {isStale.value && <Caveat icon="error">{errors}. This is the last output that compiled.</Caveat>}
    </div>
  );
}

function Caption({ answer: { query } }: { answer: Answer }): JSX.Element {
  return (
    <p class="caption">
      {query.output === "diff" ? "What " : "The shader after "}
      <code>{query.step.name}</code>
      {query.output === "diff" && " changed"}
    </p>
  );
}

function whyEmpty({ query, shader, step }: Answer): string {
  if (query.output === "result") return "The output is empty.";
  const run = shader?.steps[step ?? -1];
  if (!run) return `${query.step.name} did not run.`;
  if (run.sizeBefore === undefined) return "Choose a pass to see what it changed.";
  return run.changed
    ? `${run.name} changed the tree, but not its text.`
    : `${run.name} changed nothing here.`;
}

function copyOutput(): void {
  void copy(output.value?.listing.text ?? "", "the output");
}

function Actions(): JSX.Element {
  const text = output.value?.listing.text;
  return (
    <>
      <span class="wide-only">
        <IconButton icon="copy" label="Copy the output" disabled={!text} onClick={copyOutput} />
      </span>
      <Popover label="Download" buttonClass="icon-button" button={<Icon name="download" />}>
        {(close) => <Downloads close={close} />}
      </Popover>
    </>
  );
}

function Downloads({ close }: { close: () => void }): JSX.Element {
  const { program, shader } = latest.value ?? {};
  const results = program && shader && !isStale.value ? { program, file: shader.file } : undefined;
  const item = (method: "binary" | "result", extension: string, detail: string): JSX.Element | undefined => {
    if (!results) return undefined;
    const name = `${results.program.files[results.file]?.name ?? ""}.${extension}`;
    const save = (): void => {
      call(method, [results.program, shaderIndex(latest.value)]).then(
        (content) => content !== undefined && download(name, content),
        (error: unknown) => warn("download", `Nothing was downloaded: ${messageOf(error)}.`),
      );
    };
    return <MenuItem title={name} detail={detail} onClick={save} />;
  };
  const format = program?.options.to ?? "";
  return (
    <div onClick={close}>
      {results && <h2>Output</h2>}
      {results && <MenuItem title="Copy" onClick={copyOutput} />}
      {isSpirv(format) && item("binary", "spv", "SPIR-V binary")}
      {item("result", textExtension(format), `${formatLabel(format)} text`)}
      <h2>Source</h2>
      {files.value.map(({ name, text }) => (
        <MenuItem title={name} onClick={() => download(name, text)} />
      ))}
    </div>
  );
}

function Footer(): JSX.Element | null {
  if (!catalog.value) return null;
  const { to, target, glslVersion } = options.value;
  const shader = compiled.value?.shader;
  const last = shader?.steps.at(-1);
  const lowest =
    !target && shader?.target ? `Auto: ${vulkanLabel(shader.target)}` : "Auto: the lowest Vulkan";
  return (
    <>
      {isSpirv(to) && (
        <Select
          label="Vulkan target"
          choices={[{ value: undefined, label: lowest }, ...choicesOf(catalog.value.targets, vulkanLabel)]}
          chosen={target}
          onChoose={(target) => setOptions({ target })}
        />
      )}
      {to === "glsl" && (
        <Select
          label="GLSL version to write"
          choices={[
            {
              value: undefined,
              label: shader && shader.source !== "GLSL" ? "Auto: Vulkan GLSL" : "Same version as the source",
            },
            ...choicesOf(catalog.value.glslVersions, glslVersionLabel),
          ]}
          chosen={glslVersion}
          onChoose={(glslVersion) => setTarget({ glslVersion })}
        />
      )}
      <span class="status">
        {(isSpirv(to) || last?.phase) && last && counted(last.sizeAfter, "instruction")}
      </span>
      {canBeSource(to) && (
        <button
          class="button"
          title="Open this output in the editor, as a new draft"
          disabled={!compiled.value || isStale.value}
          onClick={() => compiled.value && void reuseOutput(compiled.value)}
        >
          Use as source
        </button>
      )}
    </>
  );
}
