/** The ways in which work comes into the page: a link, a draft, an example or files. */

import { call } from "../compiler/client";
import type { File, Link } from "../generated/compiler";
import { followLessonAddress, openLessonText, turnTo } from "../lessons/state";
import { Crash } from "../workers/connect";
import { loadModule } from "../workers/modules";
import { addressWithoutLink, adopt, advanceTo } from "./autosave";
import { type Draft, isDraft, newDraft, storedDrafts } from "./drafts";
import { type Example, fetchExample, listExamples } from "./examples";
import { dismiss, messageOf, notify, warn } from "./notices";
import { options, UNNAMED, type Work } from "./workspace";

const OPENED = "opened";
const LINK = "link";

/** Shows what the address stands for, now and whenever it changes. */
export function followAddress(): void {
  addEventListener("popstate", () => void openAddress());
  void openAddress();
}

async function openAddress(): Promise<void> {
  dismiss(OPENED);
  dismiss(LINK);
  if (location.hash) {
    try {
      await openLink(location.hash);
      return;
    } catch (error) {
      warn(LINK, `This link cannot be opened: ${messageOf(error)}.`);
      // The link may be sound, so it stays in the address for a reload.
      if (error instanceof Crash) {
        adopt(newDraft(blankWork()));
        return;
      }
      history.replaceState(null, "", addressWithoutLink());
    }
  }
  if (await followLessonAddress()) return;
  adopt(isDraft(history.state) ? history.state : (latestDraft() ?? newDraft(await firstExample())));
}

/** An edited link is kept as a draft too, but it does not take the place of the visitor's own. */
function latestDraft(): Draft | undefined {
  const drafts = storedDrafts();
  return drafts.find(({ work }) => work.origin !== "link") ?? drafts[0];
}

async function firstExample(): Promise<Work> {
  try {
    const [first] = await listExamples();
    if (first) return await fetchExample(first);
  } catch (error) {
    warn(OPENED, `There is no example to show: ${messageOf(error)}.`);
  }
  return blankWork();
}

function blankWork(): Work {
  return { program: { files: [UNNAMED], options: {} }, view: {}, origin: "own", editedAt: 0 };
}

async function openLink(fragment: string): Promise<void> {
  // Beside the compiler, and not once that has asked for it. A failure shows in the call.
  loadModule("link").catch(() => undefined);
  const link = await call("decodeLink", [fragment]);
  if (location.hash !== fragment) return;
  adopt(draftOf(link));
  await compareOutput(link);
}

function draftOf({ program, view = {}, preview, note }: Link): Draft {
  return newDraft({ program, view, preview, note, origin: "link", editedAt: 0 });
}

async function compareOutput(link: Link): Promise<void> {
  if (await hasOtherOutput(link)) {
    const maker = link.compiler ? `, with shaderlens ${link.compiler}` : "";
    warn(LINK, `Today's output differs from what the sender of this link saw${maker}.`);
  }
}

async function hasOtherOutput({ program, hash }: Link): Promise<boolean> {
  return hash !== undefined && hash !== (await call("hash", [program]).catch(() => undefined));
}

export function openDraft(draft: Draft, description: string): void {
  dismiss(LINK);
  advanceTo(draft);
  notify({
    topic: OPENED,
    text: `Opened ${description}`,
    action: { label: "Undo", run: () => history.back() },
  });
}

export function openBlank(): void {
  openDraft(newDraft(blankWork()), "an empty shader");
}

export async function openExample(example: Example): Promise<void> {
  try {
    openDraft(newDraft(await fetchExample(example)), `“${example.title}”`);
    turnTo(undefined);
  } catch (error) {
    warn(OPENED, `The example cannot be opened: ${messageOf(error)}.`);
  }
}

/** Opens the lesson or the link that a lone file holds, or else the files as a program. */
export function openFiles(files: File[]): void {
  const [first, second] = files;
  if (!first) return;
  const open = async (): Promise<void> => {
    if (!second && /\.md$/i.test(first.name)) {
      openLessonText(first.text);
      return;
    }
    if (second || !(await call("holdsLink", [first.text]))) {
      openProgram(files);
      return;
    }
    const link = await call("decodeLink", [first.text]);
    openDraft(draftOf(link), first.name);
    await compareOutput(link);
  };
  open().catch((error: unknown) => warn(LINK, `\`${first.name}\` cannot be opened: ${messageOf(error)}.`));
}

/** Makes the files one program, for the same target as before. */
function openProgram(files: File[]): void {
  const { to, glslVersion, target } = options.value;
  const program = { files, options: { to, glslVersion, target } };
  const draft = newDraft({ program, view: {}, origin: "own", editedAt: Date.now() });
  openDraft(draft, files.map(({ name }) => name).join(", "));
}
