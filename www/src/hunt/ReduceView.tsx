/** Chooses a test, and reduces the program in the editor with it. */

import { computed, signal } from "@preact/signals";
import type { JSX } from "preact";
import type { TestKind } from "../generated/hunt";
import { passNamed } from "../state/passes";
import { allowGpu } from "../state/pictures";
import { compiled, problems } from "../state/results";
import { generation, origin, program } from "../state/workspace";
import { type Choice, choicesOf, Select } from "../widgets/Select";
import { StripsNames, submitting } from "./fields";
import { accepted, firstError, firstWrong, openAsDraft } from "./present";
import { type Attempt, Reductions, resultOf } from "./reduction";
import { ReductionStatus } from "./ReductionStatus";

const TESTS: Choice<TestKind>[] = [
  { value: "pass", label: "This pass changes the result" },
  { value: "error", label: "This error appears" },
  { value: "output", label: "The output contains this" },
  { value: "gpu", label: "This browser’s GPU disagrees with the interpreter" },
];

const reductions = new Reductions();
const stripsNames = signal(false);
/** What the user has chosen for this work. The rest follows what the page shows. */
const chosen = signal<{ test?: TestKind } & Partial<Record<TestKind, string>>>({});
generation.subscribe(() => (chosen.value = {}));

/** The passes that changed something. */
const suspects = computed(() => {
  const steps = compiled.value?.summary.shaders.flatMap((shader) => shader.steps) ?? [];
  return [...new Set(steps.flatMap(({ name, changed }) => (changed && passNamed(name) ? name : [])))];
});

const test = computed(() => chosen.value.test ?? (firstError.value ? "error" : "pass"));
const text = computed(() => {
  const { pass, error, output } = chosen.value;
  return {
    pass: suspects.value.find((name) => name === pass) ?? firstWrong.value?.pass ?? suspects.value[0] ?? "",
    error: error ?? firstError.value ?? problems.value[0]?.message ?? "",
    output: output ?? "",
    gpu: "",
  }[test.value];
});

function open(attempt: Attempt): void {
  const result = resultOf(attempt);
  // What came in a link still waits for a click before it runs on the GPU.
  const origin = attempt.origin === "link" ? "link" : "own";
  if (result) openAsDraft(result, "the reduced program", { origin, editedAt: Date.now() });
}

async function reduce(): Promise<void> {
  if (test.value === "gpu") allowGpu();
  const strips = stripsNames.value && !accepted.value.options.recipe;
  const attempt = await reductions.run({ test: test.value, text: text.value, stripsNames: strips });
  // Someone who has gone on to other work is not torn from it.
  if (attempt?.of === program.value) open(attempt);
}

export function ReduceView(): JSX.Element {
  const attempt = reductions.attempt.value;
  const isRunning = !!attempt && !attempt.end;
  const hasRecipe = !!accepted.value.options.recipe;
  const verb = hasRecipe ? "Shrink the recipe" : "Reduce";
  return (
    <>
      <form class="form" onSubmit={submitting(reduce)}>
        <span>Test</span>
        <Select
          label="Test"
          choices={TESTS}
          chosen={test.value}
          onChoose={(kind) => (chosen.value = { ...chosen.value, test: kind })}
        />
        <Subject hasRecipe={hasRecipe} />
        <span />
        {hasRecipe ? (
          <p class="hint">The mutations are shrunk, and the source stays. Drop them to reduce the source.</p>
        ) : (
          <StripsNames choice={stripsNames} />
        )}
        <span />
        <span class="line">
          <button class="button primary" disabled={isRunning || (test.value === "pass" && !text.value)}>
            {test.value === "gpu" ? `${verb} on the GPU` : verb}
          </button>
          {isRunning && (
            <button type="button" class="button outlined" onClick={() => reductions.stop()}>
              Stop
            </button>
          )}
        </span>
      </form>
      {attempt && (
        <div class="outcome">
          <ReductionStatus attempt={attempt} />
          {attempt.end && attempt.slice?.hasHeld && (
            <p class="line">
              <button class="button outlined" onClick={() => open(attempt)}>
                Open the result
              </button>
            </p>
          )}
        </div>
      )}
    </>
  );
}

/** What the test is about. */
function Subject({ hasRecipe }: { hasRecipe: boolean }): JSX.Element {
  const set = (value: string): void => void (chosen.value = { ...chosen.value, [test.value]: value });
  if (test.value === "gpu") {
    return (
      <>
        <span />
        <p class="hint">
          {hasRecipe ? "The output, which has to be GLSL ES 3.00," : "The source"} is drawn with the preview’s
          inputs. A smaller picture is quicker.
          {origin.value === "link" && " This shader came in a link, and a shader can hang a GPU."}
        </p>
      </>
    );
  }
  if (test.value !== "pass") {
    return (
      <label>
        Text
        <input
          class="field"
          required
          value={text.value}
          onInput={({ currentTarget }) => set(currentTarget.value)}
        />
      </label>
    );
  }
  const label = (name: string): string => (name === firstWrong.value?.pass ? `${name} ≠` : name);
  return (
    <>
      <span>Pass</span>
      {suspects.value.length > 0 ? (
        <Select label="Pass" choices={choicesOf(suspects.value, label)} chosen={text.value} onChoose={set} />
      ) : (
        <p class="hint">No pass changes this program.</p>
      )}
    </>
  );
}
