/** What the chosen step does, why, and what it had to say about this shader. */

import type { JSX } from "preact";

import { overlaps } from "../listing/Listing";
import { frontPane } from "../state/layout";
import { remarks } from "../state/listings";
import { markOf } from "../state/marks";
import { chosenEntry, type Entry, isEdit } from "../state/passes";
import { isInPipeline, isRepeated, moveBy, removeRepeat, repeatStep } from "../state/pipeline";
import { lit, pointsAt, select } from "../state/pointing";
import { compiled, isStale } from "../state/results";
import { counted, Prose } from "../widgets/text";
import { IconButton } from "../widgets/Icon";
import { LongList } from "../widgets/LongList";
import { MarkDetails } from "./Marks";
import { Place } from "./Place";

/** The steps that are not passes, and so are not in the compiler's registry. */
const STAGES: Partial<Record<string, { summary: string; reason: string }>> = {
  parse: {
    summary: "Expands macros, builds the tree, and gives every expression its type and precision.",
    reason:
      "The tree keeps what was written. Choose a pass, or step with the arrow keys, to watch it change.",
  },
  read: {
    summary: "Reads the module and validates it. WGSL is first made into SPIR-V by naga.",
    reason:
      "Every later step counts on a valid module. The tree beside it is naga's for WGSL, and what SPIR-V lifts to.",
  },
  lift: {
    summary: "Turns the instructions back into a tree, with loops, expressions and the names that are known.",
    reason:
      "GLSL has no blocks and no phis, so what the passes on the IR made has to be given structure again.",
  },
  replay: {
    summary: "Makes the rest of the recipe's mutations at once.",
    reason: "There is no room to keep the shader after each of them.",
  },
  lower: {
    summary: "Turns the tree into SPIR-V instructions.",
    reason: "Drivers take no tree: operands become loads, and branches and loops become blocks.",
  },
};

function mutationWords({ run }: Entry): { summary: string; reason: string } | undefined {
  const reason = run?.changed
    ? "A mutation keeps the shader's results. It is here to see whether the passes after it do too."
    : "This mutation was skipped, since what it needs is not there.";
  return run?.mutation ? { summary: run.mutation, reason } : undefined;
}

export function StepDetails(): JSX.Element | null {
  const entry = chosenEntry.value;
  if (!entry) return null;
  const words = entry.pass ?? mutationWords(entry) ?? STAGES[entry.name];
  const [summary = "", reason = ""] = entry.run?.phase ?? [words?.summary, words?.reason];
  // A mark comes late. The usual one goes last, where it moves nothing from under the mouse.
  const mark = markOf(entry.run);
  const isRoutine = mark?.verdict === "same";
  return (
    <div key={entry.name} class="step-details" tabIndex={0} role="region" aria-label="The chosen step">
      <div class="step-heading">
        <h3>{entry.name}</h3>
        {isInPipeline(entry) && <Arranging entry={entry} />}
      </div>
      {!isRoutine && <MarkDetails mark={mark} />}
      <p>
        <Prose text={summary} />
      </p>
      <p class="hint">
        <Prose text={reason} />
      </p>

      {entry.run?.changed && isEdit(entry) && (
        <button class="button outlined narrow-only" onClick={() => (frontPane.value = "output")}>
          Show its changes
        </button>
      )}
      <Remarks />
      {isRoutine && <MarkDetails mark={mark} />}
      <Facts entry={entry} />
    </div>
  );
}

function Arranging({ entry }: { entry: Entry }): JSX.Element {
  return (
    <span class="arranging">
      <IconButton icon="up" label="Run earlier (Alt+↑)" onClick={() => moveBy(entry, -1)} />
      <IconButton icon="down" label="Run later (Alt+↓)" onClick={() => moveBy(entry, 1)} />
      <IconButton icon="repeat" label="Run once more (+)" onClick={() => repeatStep(entry)} />
      {isRepeated(entry) && (
        <IconButton icon="close" label="Remove this run (Delete)" onClick={() => removeRepeat(entry)} />
      )}
    </span>
  );
}

function Facts({ entry: { pass, run } }: { entry: Entry }): JSX.Element {
  const facts = [
    run?.cause && `Runs because ${run.cause}.`,
    pass?.needs.length && `Needs ${pass.needs.map((name) => `\`${name}\``).join(", ")}.`,
    pass?.changesResults && "Changes results on purpose.",
    pass?.faulty && "Is deliberately wrong.",
  ];
  return (
    <p class="hint facts">
      <Prose text={facts.filter(Boolean).join(" ")} />
    </p>
  );
}

function Remarks(): JSX.Element | null {
  if (!remarks.value?.rows.count) return null;
  const { listing, rows } = remarks.value;
  const remark = (row: number): JSX.Element => {
    const range = isStale.value ? undefined : listing.sourceAt(rows.start(row));
    const isLit = range && lit.value && overlaps(range, lit.value);
    return (
      <button
        class={isLit ? "remark lit" : "remark"}
        {...pointsAt(range)}
        onClick={() => select(range, "elsewhere")}
      >
        <span>
          <Prose text={rows.text(row)} />
        </span>
        {range && compiled.value && <Place range={range} program={compiled.value.program} lineOnly />}
      </button>
    );
  };
  return (
    <>
      <h4>{counted(rows.count, "change")}</h4>
      <LongList count={rows.count}>{remark}</LongList>
    </>
  );
}
