/** What the check found: a sign for each pass, the whole story for the chosen one, and a line that sums up. */

import type { JSX } from "preact";
import type { Difference, Mark } from "../generated/runner";
import { check } from "../state/marks";
import { showStep } from "../state/passes";
import { compiled } from "../state/results";
import { Icon, type IconName } from "../widgets/Icon";
import { LongList } from "../widgets/LongList";
import { capitalized, counted, Prose } from "../widgets/text";
import { Message } from "./Message";

type Verdict = Mark["verdict"];

const SIGNS: Record<Verdict, { icon: IconName; label: string }> = {
  unchanged: { icon: "dash", label: "Changed nothing" },
  same: { icon: "check", label: "Same on the sampled inputs" },
  differs: { icon: "unequal", label: "Differs" },
  meant: { icon: "approximate", label: "Meant to differ" },
  unchecked: { icon: "unknown", label: "Not checked" },
};

/** It keeps its room while there is no mark, so that the rows stay put. */
export function Sign({ mark }: { mark: Mark | undefined }): JSX.Element {
  if (!mark) return <span class="sign" />;
  const { icon, label } = SIGNS[mark.verdict];
  return (
    <span class={`sign ${mark.verdict}`} role="img" aria-label={label} title={capitalized(mark.message)}>
      <Icon name={icon} />
    </span>
  );
}

export function MarkDetails({ mark }: { mark: Mark | undefined }): JSX.Element | null {
  if (!mark || mark.verdict === "unchanged") return null;
  const { verdict, message, range, difference } = mark;
  return (
    <div class={`verdict ${verdict}`}>
      <Sign mark={mark} />
      {difference ? (
        <Evidence title={SIGNS[verdict].label} {...difference} />
      ) : (
        <Message message={capitalized(message)} range={range} program={check.value?.subject.program} />
      )}
    </div>
  );
}

function Evidence({ title, place, before, after, inputs }: Difference & { title: string }): JSX.Element {
  return (
    <div>
      <p>
        <strong>{title}</strong>: <Prose text={place} />
      </p>
      <Named name="before" value={before} />
      <Named name="after" value={after} />
      {inputs.length > 0 && <h4>On these inputs</h4>}
      <LongList count={inputs.length}>{(row) => inputs[row] && <Named {...inputs[row]} />}</LongList>
    </div>
  );
}

function Named({ name, value }: { name: string; value: string }): JSX.Element {
  return (
    <p class="named">
      <span>{name}</span> <code>{value}</code>
    </p>
  );
}

/** Speaks of all of the program's shaders. A click goes to the first pass that needs a look. */
export function CheckSummary(): JSX.Element | null {
  if (!compiled.value) return null;
  const { marks = [], isDone = false, failure } = check.value ?? {};
  const having = (verdict: Verdict): Mark[] => marks.filter((mark) => mark.verdict === verdict);
  const [differing, unchecked, meant] = [having("differs"), having("unchecked"), having("meant")];
  const passes = ({ length }: Mark[]): string => counted(length, "pass", "passes");
  const sumUp = (): [text: string, example?: Mark] => {
    if (differing[0]) return [`${passes(differing)} changed the results`, differing[0]];
    if (failure) return [`Not checked: ${failure}`];
    if (!isDone) return ["Checking each pass…"];
    if (unchecked[0]) return [`${passes(unchecked)} not checked`, unchecked[0]];
    if (meant[0]) return [`${passes(meant)} meant to differ`, meant[0]];
    const same = having("same");
    return same[0] ? [`Same results after ${passes(same)}`, same[0]] : ["No pass changed anything"];
  };
  const [text, example] = sumUp();
  return (
    <button
      class="check-summary"
      title={failure ? text : "The interpreter runs the shader on sampled inputs, before and after each pass"}
      aria-busy={!isDone}
      disabled={!example}
      onClick={() => example && showStep(example.shader, example.step)}
    >
      {example && <Sign mark={example} />}
      <span>{text}</span>
    </button>
  );
}
