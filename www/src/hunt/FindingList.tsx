/** The groups of findings, each with its smallest programs. */

import type { JSX } from "preact";
import { messageOf, notify, warn } from "../state/notices";
import { copy } from "../state/transfer";
import { IconButton } from "../widgets/Icon";
import { capitalized, counted, Prose } from "../widgets/text";
import { progress } from "./campaign";
import { type Group, groups, type Kept, setGroup } from "./findings";
import { openAsDraft, reportOn } from "./present";

export function FindingList(): JSX.Element {
  if (groups.value.length === 0 && !progress.value) {
    return (
      <p class="hint">
        Findings are listed here, and kept in this browser. To see one, switch on a wrong pass such as{" "}
        <code>close-cases</code>.
      </p>
    );
  }
  return (
    <>
      {groups.value.map((group) => (
        <GroupRows key={group.name} group={group} />
      ))}
    </>
  );
}

function GroupRows({ group: { name, findings, isUnsaved } }: { group: Group }): JSX.Element {
  const count = progress.value?.counts[name];
  const forget = (): void => {
    setGroup(name, []);
    const action = { label: "Undo", run: () => setGroup(name, findings) };
    notify({ topic: "findings", text: "Forgot the findings", action });
  };
  return (
    <div class="alike" role="group" aria-label={name}>
      <div class="line">
        <div class="spacer">
          <h3>{capitalized(name)}</h3>{" "}
          <span class="hint">
            {count && `${counted(count, "time")} in this campaign`}
            {isUnsaved && " · lost at a reload"}
          </span>
        </div>
        <IconButton icon="close" label="Forget these findings" onClick={forget} />
      </div>
      {findings.map((finding) => (
        <FindingRow key={finding.origin} finding={finding} />
      ))}
    </div>
  );
}

function FindingRow({ finding }: { finding: Kept }): JSX.Element {
  const { seed, lines, isReduced, link, problem = "", pass, origin, gpu } = finding;
  const report = (): void => {
    reportOn(link, { problem, pass, origin, gpu }).then(
      (text) => copy(text, "the report"),
      (error: unknown) => warn("report", `There is no report: ${messageOf(error)}.`),
    );
  };
  return (
    <div class="line">
      <button class="found" title={problem} onClick={() => openAsDraft(link, `the finding of seed ${seed}`)}>
        <span class="text-link">
          Seed {seed}, {counted(lines, "line")}
          {!isReduced && ", not reduced"}
        </span>
        <span class="hint">
          <Prose text={problem.replace(/^.*?: /, "")} />
        </span>
      </button>
      <IconButton icon="copy" label={`Copy a report on seed ${seed}`} onClick={report} />
    </div>
  );
}
