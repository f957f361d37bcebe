/** Makes the link to what the page shows, and the command that does the same compile. */

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { call } from "../compiler/client";
import { messageOf } from "../state/notices";
import { latest } from "../state/results";
import { copy } from "../state/transfer";
import { work } from "../state/workspace";
import { Icon, IconButton } from "../widgets/Icon";
import { Popover } from "../widgets/Popover";
import { counted, Prose } from "../widgets/text";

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

async function makeLink(): Promise<string> {
  const { program, view, preview } = work.value;
  // A shader that hangs or traps the compiler is the very one to share, so it is not compiled again here.
  const hash = latest.value && (await call("hash", [program]).catch(() => undefined));
  return new URL(`#${await call("encodeLink", [{ program, view, preview, hash }])}`, location.href).href;
}

function ShareForm(): JSX.Element {
  const link = useSignal("");
  const command = useSignal("");
  const failure = useSignal("");
  useEffect(() => {
    const make = async (): Promise<void> => {
      link.value = await makeLink();
      void copy(link.value, "the link");
      command.value = await call("commandLine", [work.value.program]);
    };
    make().catch((error: unknown) => (failure.value = messageOf(error)));
  }, []);

  return (
    <div class="form">
      <CopyField label="Link" text={link.value} description="the link" />
      <p class="hint whole">
        It holds the sources, the options, the step, the selection and the preview’s inputs
        {link.value && `, in ${counted(link.value.length, "character")}`}. Nothing is sent to a server.
      </p>
      <CopyField label="Command" text={command.value} description="the command" />
      {failure.value && (
        <p class="line whole" role="alert">
          <Icon name="error" />
          <span>
            <Prose text={failure.value} />
          </span>
        </p>
      )}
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
