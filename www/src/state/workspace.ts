/** What the user is working on, and what they are looking at. This is all that a draft or a link holds. */

import { batch, computed, signal } from "@preact/signals";
import type { OutputView, StepName } from "../compiler/service";
import type { File, Options, Preview, Program, View } from "../generated/compiler";
import { clearPointing, select, selection } from "./pointing";

const OUTPUT_VIEWS: readonly OutputView[] = ["result", "step", "diff"];
const PANELS = ["problems", "preview", "compare", "hunt", "counts", "reflection", "angle"] as const;
export type Panel = (typeof PANELS)[number];
export type Structure = "tree" | "flow";

/** The first step, which every shader has. */
export const PARSE: StepName = { name: "parse", repeat: 0 };
/** A name that leaves the stage to the text. */
export const UNNAMED: File = { name: "shader.glsl", text: "" };

export interface Work {
  program: Program;
  view: View;
  preview?: Preview;
  /** Words for whoever gets a link to this. */
  note?: string;
  origin: "example" | "link" | "own";
  /** When the program or its preview last changed, or 0 for an example or link as it was opened. */
  editedAt: number;
}

export const files = signal<readonly File[]>([]);
export const options = signal<Options>({});
export const program = computed((): Program => ({ files: [...files.value], options: options.value }));
export const preview = signal<Preview>({});
export const note = signal("");
export const origin = signal<Work["origin"]>("own");
export const editedAt = signal(0);
/** Counts the times that the work was replaced as a whole. */
export const generation = signal(0);

export const activeIndex = signal(0);
export const activeFile = computed((): File => files.value[activeIndex.value] ?? UNNAMED);
export const shownEntry = signal<string | undefined>(undefined);
export const compared = signal<Options | undefined>(undefined);
export const chosenStep = signal(PARSE);
export const structure = signal<Structure>("tree");
export const outputView = signal<OutputView>("result");
export const panel = signal<Panel>("problems");

export const work = computed((): Work => {
  const { name: step, repeat } = chosenStep.value;
  const view: View = {
    file: activeIndex.value,
    step,
    repeat,
    selection: selection.value?.range,
    structure: structure.value,
    output: outputView.value,
    panel: panel.value,
    entry: shownEntry.value,
    compared: compared.value,
  };
  return {
    program: program.value,
    view,
    preview: preview.value,
    note: note.value || undefined,
    origin: origin.value,
    editedAt: editedAt.value,
  };
});

/** Replaces the work. Its view may come from anywhere, so what does not fit gives way to the default. */
export function load({ program, view, ...rest }: Work): void {
  batch(() => {
    files.value = program.files.length > 0 ? program.files.map(forEditor) : [UNNAMED];
    options.value = { ...program.options, to: program.options.to ?? "spirv" };
    preview.value = rest.preview ?? {};
    note.value = rest.note ?? "";
    origin.value = rest.origin;
    editedAt.value = rest.editedAt;
    generation.value++;

    activeIndex.value = files.value[view.file ?? 0] ? (view.file ?? 0) : 0;
    chosenStep.value = view.step ? { name: view.step, repeat: view.repeat ?? 0 } : PARSE;
    structure.value = view.structure === "flow" ? "flow" : "tree";
    outputView.value = OUTPUT_VIEWS.find((known) => known === view.output) ?? "result";
    panel.value = PANELS.find((known) => known === view.panel) ?? "problems";
    shownEntry.value = view.entry;
    compared.value = view.compared;
    clearPointing();
    const range = view.selection;
    if (range && range.from <= range.to && range.to <= (files.value[range.file]?.text.length ?? -1)) {
      select(range, "elsewhere");
    }
  });
}

/** The editor counts any line break as one character, and the compiler's offsets must agree with it. */
export function forEditor(file: File): File {
  return { ...file, text: file.text.replace(/\r\n?/g, "\n") };
}

/** Those of `options` that say how the source is read, whatever it is compiled to. */
export function readingOf({ fromVersion, dialect, defines = [], includeDirs = [] }: Options): Options {
  return { fromVersion, dialect, defines, includeDirs };
}

export function setFiles(changed: readonly File[], active = activeIndex.value): void {
  batch(() => {
    files.value = changed;
    activeIndex.value = Math.min(active, changed.length - 1);
    editedAt.value = Date.now();
    clearPointing();
  });
}

export function changeActiveFile(change: Partial<File>): void {
  setFiles(files.value.with(activeIndex.value, { ...activeFile.value, ...change }));
}

export function setOptions(change: Options): void {
  batch(() => {
    options.value = { ...options.value, ...change };
    editedAt.value = Date.now();
  });
}

export function setNote(text: string): void {
  batch(() => {
    note.value = text;
    editedAt.value = Date.now();
  });
}

/** Passes are skipped for one target; another may not be able to do without them. */
export function setTarget(target: Pick<Options, "to" | "glslVersion">): void {
  batch(() => {
    setOptions({ ...target, skip: [] });
    outputView.value = "result";
  });
}
