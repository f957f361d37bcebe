/** Errors and warnings, each with its place, its notes and its fix. */

import type { JSX } from "preact";
import { applyFix } from "../editor/editor";
import type { Problem } from "../generated/compiler";
import { pointsAt } from "../state/pointing";
import { latest, problems } from "../state/results";
import { Icon } from "../widgets/Icon";
import { LongList } from "../widgets/LongList";
import { Empty, Prose } from "../widgets/text";
import { Message } from "./Message";

export function ProblemsPanel(): JSX.Element | null {
  const all = problems.value;
  if (all.length === 0) return latest.value ? <Empty icon="check">No problems</Empty> : null;
  return (
    <div class="scroller">
      <LongList count={all.length}>{(row) => all[row] && <ProblemRow problem={all[row]} />}</LongList>
    </div>
  );
}

function ProblemRow({ problem }: { problem: Problem }): JSX.Element {
  const { severity, notes, fix } = problem;
  const program = latest.value?.program;
  return (
    <div class="problem" data-severity={severity}>
      <div class="problem-line">
        <Icon name={severity} />
        <Message {...problem} program={program} />
        {fix && (
          <button class="button outlined" {...pointsAt(fix.range)} onClick={() => applyFix(fix)}>
            <span>
              Fix: <Prose text={fix.title} />
            </span>
          </button>
        )}
      </div>
      {notes.map((note) => (
        <div class="problem-line note">
          <Message {...note} program={program} />
        </div>
      ))}
    </div>
  );
}
