/** The open lesson's part, above the panes that it drives. */

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { IconButton } from "../widgets/Icon";
import { Prose } from "../widgets/text";
import { Predict, Try, type Verdict } from "./Exercises";
import type { Part } from "./format";
import { holds } from "./judge";
import { Markdown } from "./Markdown";
import { listLessons, openLesson, type Reading, turnTo } from "./state";
import "./lessons.css";

export function LessonBar({ reading }: { reading: Reading }): JSX.Element {
  const { name, lesson, part } = reading;
  const following = useSignal<string | undefined>(undefined);
  useEffect(() => {
    listLessons().then(
      (all) => (following.value = name && all[all.findIndex((listed) => listed.name === name) + 1]?.name),
      () => undefined,
    );
  }, [name]);
  const [shown, isLast] = [lesson.parts[part], part === lesson.parts.length - 1];
  const next = (): void =>
    !isLast
      ? turnTo({ ...reading, part: part + 1 })
      : following.value
        ? openLesson(following.value)
        : turnTo(undefined);
  return (
    <aside class="lesson" aria-label="Lesson">
      <div class="lesson-heading">
        <h2>
          <span class="hint">{`${lesson.title} · ${part + 1} of ${lesson.parts.length}`}</span> {shown?.title}
        </h2>
        <button class="button" disabled={part === 0} onClick={() => turnTo({ ...reading, part: part - 1 })}>
          Back
        </button>
        <button class="button outlined" onClick={next}>
          {!isLast ? "Next" : following.value ? "Next lesson" : "Finish"}
        </button>
        <IconButton icon="close" label="Close the lesson" onClick={() => turnTo(undefined)} />
      </div>
      {shown && <Body key={`${lesson.title} ${part}`} part={shown} />}
    </aside>
  );
}

function Body({ part: { text, exercise, explanation, claims } }: { part: Part }): JSX.Element {
  const verdict = useSignal<Verdict | undefined>(undefined);
  const untrue = useSignal<string[] | undefined>(undefined);
  useEffect(() => {
    Promise.all(claims.map(({ condition, scene }) => holds(condition, scene))).then(
      (held) =>
        (untrue.value = claims.filter((_, index) => !held[index]).map(({ condition }) => condition.words)),
      // The panes say why the compiler gives no answer.
      () => undefined,
    );
  }, []);
  // The last paragraph asks the question, and makes way for the explanation.
  const question = exercise ? text.length - 1 : text.length;
  const props = { verdict: verdict.value, onVerdict: (found: Verdict) => (verdict.value = found) };
  return (
    <div
      class="lesson-body"
      tabIndex={0}
      role="group"
      aria-label="The lesson's text"
      data-checked={!!untrue.value}
    >
      <div>
        <Markdown tokens={text.slice(0, question)} />
      </div>
      <div>
        {!verdict.value?.isFinal && <Markdown tokens={text.slice(question)} />}
        {exercise?.kind === "predict" && <Predict exercise={exercise} {...props} />}
        {exercise?.kind === "task" && <Try exercise={exercise} {...props} />}
        {verdict.value?.isFinal && <Markdown tokens={explanation} />}
        {untrue.value?.map((words) => (
          <p class="outdated">
            <Prose text={`This lesson counts on what the compiler does not show: \`${words}\``} />
          </p>
        ))}
      </div>
    </div>
  );
}
