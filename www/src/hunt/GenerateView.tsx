/** Puts the program of one seed into the editor. */

import { signal, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { messageOf } from "../state/notices";
import { options } from "../state/workspace";
import { Failure } from "../widgets/text";
import { callHunter } from "./client";
import { bound, Count, ProgramFields, programs, submitting } from "./fields";
import { openAsDraft } from "./present";

const seed = signal(0);

/** The target and the optimiser stay as they are. */
async function generate(): Promise<void> {
  const link = await callHunter("generate", [programs.value, seed.value]);
  const { to, glslVersion, target, optimize } = options.value;
  const program = { ...link.program, options: { to, glslVersion, target, optimize } };
  openAsDraft(
    { ...link, program, view: { file: program.files.length - 1 } },
    `the shader of seed ${seed.value}`,
  );
}

export function GenerateView(): JSX.Element {
  const failure = useSignal<string | undefined>(undefined);
  const submit = async (): Promise<void> => {
    failure.value = await generate().then(() => undefined, messageOf);
  };
  return (
    <form class="form" onSubmit={submitting(submit)}>
      <ProgramFields unset={["Usual kind", "Usual language"]} />
      <span>Seed</span>
      <span class="line">
        <Count label="Seed" {...bound(seed)} />
        <button class="button primary">Generate a shader</button>
      </span>
      <Failure text={failure.value} />
    </form>
  );
}
