/** "Report a bug": Markdown about the program in the editor, which can be reduced first. */

import { useSignal, useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Goal } from "../generated/hunt";
import { check } from "../state/marks";
import { messageOf } from "../state/notices";
import { latest } from "../state/results";
import { copy } from "../state/transfer";
import { program, work } from "../state/workspace";
import { Failure, Prose } from "../widgets/text";
import { StripsNames } from "./fields";
import { accepted, firstError, firstWrong, reportOn } from "./present";
import { type Attempt, Reductions, resultOf } from "./reduction";
import { ReductionStatus } from "./ReductionStatus";
import "./hunt.css";

const reductions = new Reductions();

/** The reduction of the program that is in the editor now. */
function presentAttempt(): Attempt | undefined {
  const attempt = reductions.attempt.value;
  return attempt?.of === program.value ? attempt : undefined;
}

/** The test for what the page can see to be wrong. A compiler that gave no answer would give the reducer none. */
function symptom(): Pick<Goal, "test" | "text"> | undefined {
  if (firstError.value) return latest.value && { test: "error", text: firstError.value };
  return firstWrong.value && { test: "pass", text: firstWrong.value.pass };
}

function makeReport(): Promise<string> {
  const [attempt, wrong] = [presentAttempt(), firstWrong.value];
  const reduced = attempt?.end ? resultOf(attempt) : undefined;
  // What differs is told in the original's names and values.
  const difference = wrong && (reduced ? `${wrong.pass} changes the result` : wrong.message);
  const { view, preview, note } = work.peek();
  const link = reduced ?? { program: accepted.value, view, preview, note, hash: latest.value?.summary.hash };
  return reportOn(link, { problem: firstError.value ?? difference, pass: wrong?.pass });
}

export function ReportForm(): JSX.Element {
  const text = useSignal("");
  const failure = useSignal<string | undefined>(undefined);
  const copied = useRef("");
  const attempt = presentAttempt();
  const isReducing = !!attempt && !attempt.end;
  useSignalEffect(() => {
    const now = presentAttempt();
    if (now && !now.end) {
      // The whole shader must not be copied in the place of a stripped one.
      text.value = "";
      return undefined;
    }
    const isFinal = !!firstError.value || !!firstWrong.value || !!check.value?.isDone;
    let isWanted = true;
    const show = (made: string): void => {
      if (!isWanted) return;
      [text.value, failure.value] = [made, undefined];
      if (isFinal && copied.current !== made) void copy((copied.current = made), "the report");
    };
    makeReport().then(show, (error: unknown) => (failure.value = `there is no report: ${messageOf(error)}`));
    return () => (isWanted = false);
  });
  return (
    <div class="form report">
      <Finding isReducing={isReducing} />
      {attempt && <ReductionStatus attempt={attempt} />}
      <textarea
        class="field whole"
        aria-label="The report"
        readOnly
        rows={12}
        value={text.value}
        onFocus={({ currentTarget }) => currentTarget.select()}
      />
      <span class="line whole">
        <span class="hint spacer">It is Markdown, for any bug tracker. Nothing is sent to a server.</span>
        <button
          class="button primary"
          disabled={!text.value}
          onClick={() => void copy(text.value, "the report")}
        >
          Copy the report
        </button>
      </span>
      <Failure text={failure.value} />
    </div>
  );
}

/** What the page sees to be wrong, and the offer to reduce the program to that. */
function Finding({ isReducing }: { isReducing: boolean }): JSX.Element {
  const stripsNames = useSignal(presentAttempt()?.goal.stripsNames ?? false);
  const goal = symptom();
  if (!goal) {
    const isChecking = !firstError.value && !check.value?.isDone;
    return (
      <p class="whole">
        {isChecking
          ? "Checking each pass…"
          : "The report holds the whole program. Add what you expected of it."}
      </p>
    );
  }
  const hasRecipe = !!accepted.value.options.recipe;
  const reduce = (): void => void reductions.run({ ...goal, stripsNames: stripsNames.value && !hasRecipe });
  return (
    <>
      <p class="whole">
        <Prose
          text={goal.test === "pass" ? `\`${goal.text}\` changes the result.` : `The error is: ${goal.text}.`}
        />
      </p>
      <span class="line wraps whole">
        <button class="button outlined" onClick={isReducing ? () => reductions.stop() : reduce}>
          {isReducing ? "Stop" : "Reduce it for the report"}
        </button>
        {!hasRecipe && <StripsNames choice={stripsNames} />}
      </span>
    </>
  );
}
