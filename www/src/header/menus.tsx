/** The menus that bring other work into the page. */

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { currentDraftId } from "../state/autosave";
import { type Draft, storedDrafts } from "../state/drafts";
import { type Example, listExamples } from "../state/examples";
import { messageOf, warn } from "../state/notices";
import { openBlank, openDraft, openExample, openFiles } from "../state/opening";
import { chooseFiles } from "../state/transfer";
import { Icon } from "../widgets/Icon";
import { MenuItem, Popover } from "../widgets/Popover";
import { counted, lineCount } from "../widgets/text";

export function ExamplesMenu(): JSX.Element {
  const examples = useSignal<Example[]>([]);
  useEffect(() => {
    listExamples().then(
      (listed) => (examples.value = listed),
      (error: unknown) => warn("examples", `There are no examples: ${messageOf(error)}.`),
    );
  }, []);
  return (
    <Popover label="Examples" button={["Examples", <Icon name="down" />]}>
      {(close) => (
        <div class="examples" onClick={close}>
          {[...new Set(examples.value.map(({ group }) => group))].map((group) => (
            <div>
              <h2>{group}</h2>
              {examples.value
                .filter((example) => example.group === group)
                .map((example) => (
                  <MenuItem
                    title={example.title}
                    detail={example.description}
                    onClick={() => void openExample(example)}
                  />
                ))}
            </div>
          ))}
        </div>
      )}
    </Popover>
  );
}

export function FileMenu(): JSX.Element {
  return (
    <Popover label="File" button={["File", <Icon name="down" />]}>
      {(close) => {
        const drafts = storedDrafts().filter(({ id }) => id !== currentDraftId());
        return (
          <div onClick={close}>
            <MenuItem title="New shader" onClick={openBlank} />
            <MenuItem
              title="Open files…"
              detail="Or drop them on the page"
              onClick={() => chooseFiles(openFiles)}
            />
            {drafts.length > 0 && <h2>Your other drafts</h2>}
            {drafts.map((draft) => (
              <DraftItem draft={draft} />
            ))}
          </div>
        );
      }}
    </Popover>
  );
}

function DraftItem({ draft }: { draft: Draft }): JSX.Element {
  const { program, editedAt, origin } = draft.work;
  const names = program.files.map(({ name }) => name).join(", ");
  const lines = lineCount(...program.files.map(({ text }) => text));
  const when = new Date(editedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const detail = `${when} · ${counted(lines, "line")}${origin === "link" ? " · from a link" : ""}`;
  return <MenuItem title={names} detail={detail} onClick={() => openDraft(draft, names)} />;
}
