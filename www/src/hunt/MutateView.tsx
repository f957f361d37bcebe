/** Gives the program in the editor a recipe of mutations, or takes it away. */

import { signal, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { messageOf, notify } from "../state/notices";
import { showStep } from "../state/passes";
import { latest } from "../state/results";
import { download } from "../state/transfer";
import { generation, options, preview, setOptions } from "../state/workspace";
import { Switch } from "../widgets/Switch";
import { counted, Failure, Prose } from "../widgets/text";
import { callHunter } from "./client";
import { bound, Count, submitting } from "./fields";
import { accepted } from "./present";

/** Each is a step with a copy of the module, which is compiled and checked again after any change. */
export const MOST_STEPS = 1_000;

const seed = signal(0);
const steps = signal(30);
const reliesOnUniforms = signal(true);

/** What is replaced may have taken long to find, so Undo brings it back. */
function setRecipe(recipe: string | undefined, text: string): void {
  const [before, work] = [options.value.recipe, generation.value];
  setOptions({ recipe });
  const run = (): void => {
    if (generation.value === work) setOptions({ recipe: before });
  };
  notify({ topic: "recipe", text, action: { label: "Undo", run } });
}

async function mutate(): Promise<void> {
  const [work, stage = ""] = [generation.value, latest.value?.shader?.stage];
  const values = (reliesOnUniforms.value ? preview.value.values : undefined) ?? [];
  const recipe = await callHunter("mutate", [
    accepted.value,
    { seed: seed.value, steps: steps.value, stage, values },
  ]);
  if (generation.value === work) setRecipe(recipe, "Mutated the shader");
}

export function MutateView({ onShrink }: { onShrink: () => void }): JSX.Element {
  const failure = useSignal<string | undefined>(undefined);
  const isBusy = useSignal(false);
  const submit = async (): Promise<void> => {
    isBusy.value = true;
    failure.value = await mutate().then(() => undefined, messageOf);
    isBusy.value = false;
  };
  return (
    <>
      <form class="form" onSubmit={submitting(submit)}>
        <span>Seed</span>
        <Count label="Seed" {...bound(seed)} />
        <span>Steps</span>
        <Count label="Steps" least={1} most={MOST_STEPS} {...bound(steps)} />
        <span />
        <Switch
          label="Rely on the uniforms that are set in the preview"
          title="A known uniform can stand for a constant that no compiler sees through"
          isOn={reliesOnUniforms.value}
          onChange={(isOn) => (reliesOnUniforms.value = isOn)}
        />
        <span />
        <span class="line">
          <button class="button primary" disabled={isBusy.value}>
            {options.value.recipe ? "Mutate anew" : "Mutate"}
          </button>
        </span>
        <Failure text={failure.value} />
      </form>
      {options.value.recipe && <Recipe onShrink={onShrink} />}
    </>
  );
}

function Recipe({ onShrink }: { onShrink: () => void }): JSX.Element {
  const shaders = latest.value?.summary.shaders ?? [];
  const index = shaders.findIndex((shader) => shader.steps.some(({ mutation }) => mutation));
  const all = shaders[index]?.steps ?? [];
  const records = all.filter(({ mutation }) => mutation);
  const skipped = records.filter(({ changed }) => !changed).length;
  const known = records[0] ? knownUniforms(latest.value?.options.recipe) : [];
  return (
    <div class="outcome" role="group" aria-label="The recipe">
      {accepted.value.options.recipe ? (
        <p>
          <strong>{counted(records.length, "mutation")}</strong>
          {skipped > 0 && `, of which ${skipped} no longer apply`}. Each is a step among the passes, and a
          link holds them.
        </p>
      ) : (
        <p>The mutations are set aside, because they are for another text or other options.</p>
      )}
      {known.length > 0 && (
        <p class="hint">
          <Prose text={`They rely on \`${known.join("`, `")}\`, which the preview holds still.`} />
        </p>
      )}
      <p class="line wraps">
        {records[0] && (
          <>
            <button
              class="button outlined"
              onClick={() =>
                showStep(
                  index,
                  all.findIndex(({ mutation }) => mutation),
                )
              }
            >
              Show the first
            </button>
            <button class="button outlined" onClick={onShrink}>
              Shrink…
            </button>
            <button
              class="button outlined"
              onClick={() => download("recipe.json", options.value.recipe ?? "")}
            >
              Download the recipe
            </button>
          </>
        )}
        <button class="button outlined" onClick={() => setRecipe(undefined, "Dropped the mutations")}>
          Drop the mutations
        </button>
      </p>
    </div>
  );
}

/** `recipe` is one that the compiler has read. */
function knownUniforms(recipe = "{}"): string[] {
  return (JSON.parse(recipe) as { uniforms?: { name: string }[] }).uniforms?.map(({ name }) => name) ?? [];
}
