/** What the hunt takes from the work in the page, and how it puts other work there. */

import { computed } from "@preact/signals";
import type { Link, Program } from "../generated/compiler";
import type { Facts } from "../generated/hunt";
import { newDraft } from "../state/drafts";
import { check } from "../state/marks";
import { openDraft } from "../state/opening";
import { catalog, compiled, latest, problems } from "../state/results";
import { program, type Work } from "../state/workspace";
import { callHunter } from "./client";

/** The program as the compiler took it, without what was chosen for other targets. */
export const accepted = computed((): Program => {
  const { files, options } = program.value;
  return { files, options: latest.value?.options ?? options };
});

export const firstError = computed(
  () => problems.value.find(({ severity }) => severity === "error")?.message,
);

/** The first step that is marked ≠, and what differs after it. */
export const firstWrong = computed(() => {
  const mark = check.value?.marks.find(({ verdict }) => verdict === "differs");
  const step = mark && compiled.value?.summary.shaders[mark.shader]?.steps[mark.step];
  return step && latest.value === compiled.value ? { pass: step.name, message: mark.message } : undefined;
});

/** Shows a link's program as a new draft, with the Hunt still in view. Undo goes back to what was there. */
export function openAsDraft(link: Link, description: string, rest: Partial<Work> = {}): void {
  const { program, preview, note } = link;
  const view = { output: link.view?.step ? "diff" : undefined, ...link.view, panel: "hunt" };
  openDraft(newDraft({ program, view, preview, note, origin: "own", editedAt: 0, ...rest }), description);
}

/** The Markdown that reports a link, with what can be said of this browser. */
export async function reportOn(link: Link, facts: Omit<Facts, "site">): Promise<string> {
  const gpu = facts.gpu ?? (await callHunter("gpuName", []).catch(() => undefined));
  const [site, platform] = [location.origin + location.pathname, navigator.userAgent];
  const compiler = catalog.value?.version;
  return callHunter("report", [
    { compiler, ...link },
    { site, platform, ...facts, gpu },
  ]);
}
