/** Makes the link to what the page shows, and the command that does the same compile. */

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { command } from "../state/command";
import { embedding, linkToWork } from "../state/link";
import { messageOf } from "../state/notices";
import { copy, download } from "../state/transfer";
import { files, note, setNote } from "../state/workspace";
import { Icon, IconButton } from "../widgets/Icon";
import { Popover } from "../widgets/Popover";
import { counted, Failure } from "../widgets/text";

/** Characters past which bug trackers and chat programs cut a link, or refuse it. */
const LONGEST_SAFE = 8_000;

export function ShareMenu(): JSX.Element {
  return (
    <Popover
      label="Share"
      buttonClass="button primary"
      button={[<Icon name="link" />, <span class="wide-only">Share</span>]}
    >
      {() => <ShareForm />}
    </Popover>
  );
}

function ShareForm(): JSX.Element {
  const link = useSignal("");
  const failure = useSignal("");
  const isFirst = useRef(true);
  useEffect(() => {
    let isWanted = true;
    const make = async (): Promise<void> => {
      const made = await linkToWork();
      if (!isWanted) return;
      [link.value, failure.value] = [made, ""];
      if (isFirst.current) void copy(made, "the link");
      isFirst.current = false;
    };
    make().catch((error: unknown) => ([link.value, failure.value] = ["", messageOf(error)]));
    return () => (isWanted = false);
  }, [note.value]);
  // Trackers take an attachment that ends in `.txt`.
  const fileName = `${files.value[0]?.name ?? ""}.link.txt`;

  return (
    <div class="form">
      <CopyField label="Link" text={link.value} description="the link" />
      <p class="hint whole">
        It holds the sources, the options, the step, the selection and the preview’s inputs
        {link.value && `, in ${counted(link.value.length, "character")}`}. Nothing is sent to a server.
      </p>
      {link.value.length > LONGEST_SAFE && (
        <p class="line whole" role="alert">
          <Icon name="warning" />
          <span>This link is too long for many bug trackers and chat programs. Attach its file instead.</span>
        </p>
      )}
      <span>File</span>
      <span class="line wraps">
        <button
          class="button outlined"
          disabled={!link.value}
          onClick={() => download(fileName, `${link.value}\n`)}
        >
          Download the link
        </button>
        <span class="hint">It opens here and on the command line.</span>
      </span>
      <label>
        Note
        <textarea
          class="field prose"
          rows={3}
          placeholder="What should the reader look at?"
          value={note.value}
          onInput={({ currentTarget }) => setNote(currentTarget.value)}
        />
      </label>
      {note.value && <p class="hint whole">The link changes with the note, so copy it last.</p>}
      <CopyField label="Embed" text={link.value && embedding(link.value)} description="the HTML" />
      <CopyField label="Command" text={command.value} description="the command" />
      <Failure text={failure.value} />
    </div>
  );
}

function CopyField({
  label,
  text,
  description,
}: {
  label: string;
  text: string;
  description: string;
}): JSX.Element {
  return (
    <>
      <span>{label}</span>
      <span class="line">
        <input
          class="field"
          aria-label={label}
          readOnly
          value={text}
          onFocus={(event) => event.currentTarget.select()}
        />
        <IconButton
          icon="copy"
          label={`Copy ${description}`}
          disabled={!text}
          onClick={() => void copy(text, description)}
        />
      </span>
    </>
  );
}
