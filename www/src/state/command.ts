/** The command that does the compile that the page shows. */

import { computed, signal } from "@preact/signals";
import { call } from "../compiler/client";
import { follow } from "./following";
import { latest } from "./results";

export const command = signal("");

/** All that the command depends on. Most keystrokes leave it as it was. */
const shape = computed(() => {
  if (!latest.value) return undefined;
  const { program, summary } = latest.value;
  const files = program.files.map(({ name, role }) => [name, role]);
  return JSON.stringify([files, program.options, summary.shaders.map(({ file }) => file)]);
});

export function keepCommand(): void {
  follow(
    () => ({ program: shape.value && latest.peek()?.program }),
    async ({ program }) => {
      // What has no command has no answer from the compiler either, and that says why.
      command.value = program ? await call("commandLine", [program]).catch(() => "") : "";
    },
  );
}
