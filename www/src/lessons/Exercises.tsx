/** A lesson's questions. Their answers are not stored anywhere: the compiler gives them. */

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { messageOf } from "../state/notices";
import { subject } from "../state/subject";
import { activeIndex, preview } from "../state/workspace";
import { Icon } from "../widgets/Icon";
import { Prose } from "../widgets/text";
import type { Prediction, Task } from "./format";
import { count, holds } from "./judge";
import { show } from "./state";

export interface Verdict {
  isRight: boolean;
  text: string;
  /** Whether the exercise is over, so that its explanation gives nothing away. */
  isFinal: boolean;
}

interface Props<Exercise> {
  exercise: Exercise;
  verdict: Verdict | undefined;
  onVerdict: (verdict: Verdict) => void;
}

function failure(error: unknown): Verdict {
  return { isRight: false, text: `This could not be checked: ${messageOf(error)}.`, isFinal: false };
}

export function Predict({ exercise, verdict, onVerdict }: Props<Prediction>): JSX.Element {
  const { answered, choices } = exercise;
  const guess = useSignal("");
  const rightAnswers = async (): Promise<string[]> => {
    if (exercise.count) return [String((await count(exercise.count, answered)) ?? "nothing")];
    const areRight = await Promise.all(choices.map(({ isRightIf }) => holds(isRightIf, answered)));
    return choices.filter((_, index) => areRight[index]).map(({ label }) => label);
  };
  const answer = (given: string): void => {
    guess.value = given;
    show(answered);
    rightAnswers().then(
      (right) => {
        const isRight = right.includes(given);
        const text = isRight ? "Right." : `No: the compiler gives ${right.join(" and ") || "none of these"}.`;
        onVerdict({ isRight, text, isFinal: true });
      },
      (error: unknown) => onVerdict(failure(error)),
    );
  };
  return (
    <form
      class="exercise"
      onSubmit={(event) => {
        event.preventDefault();
        answer(String(Number(guess.value)));
      }}
    >
      <strong>Predict</strong>
      {choices.map(({ label }) => (
        <button
          type="button"
          class="button outlined"
          aria-pressed={guess.value === label}
          onClick={() => answer(label)}
        >
          <span>
            <Prose text={label} />
          </span>
        </button>
      ))}
      {exercise.count && [
        <input
          class="field"
          type="number"
          min={0}
          required
          aria-label="Your number"
          value={guess.value}
          onInput={({ currentTarget }) => (guess.value = currentTarget.value)}
        />,
        <button class="button outlined">Check</button>,
      ]}
      <Said verdict={verdict} />
    </form>
  );
}

export function Try({ exercise: { goals, answered }, verdict, onVerdict }: Props<Task>): JSX.Element {
  const [program, inputs] = [subject.value?.program, preview.value];
  useEffect(() => {
    if (!program) return undefined;
    const scene = { program, preview: inputs, view: { file: activeIndex.peek() } };
    const wanted = new AbortController();
    Promise.all(goals.map((goal) => holds(goal, scene)))
      .then((met): Verdict => {
        const isRight = met.every(Boolean);
        return { isRight, text: isRight ? "Done." : "Not yet.", isFinal: isRight };
      }, failure)
      .then((found) => wanted.signal.aborted || onVerdict(found), reportError);
    return () => wanted.abort();
  }, [program, inputs]);
  return (
    <div class="exercise">
      <strong>Try it</strong>
      <Said verdict={verdict} />
      {!verdict?.isRight && (
        <button class="button outlined" onClick={() => show(answered)}>
          Show me
        </button>
      )}
    </div>
  );
}

function Said({ verdict }: { verdict: Verdict | undefined }): JSX.Element {
  return (
    <span class={verdict?.isRight ? "verdict right" : "verdict"} aria-live="polite">
      {verdict?.isRight && <Icon name="check" />}
      <span>{verdict && <Prose text={verdict.text} />}</span>
    </span>
  );
}
