/** The note that travels with a link. It is anyone's words, so it is only ever text, and says whose it is. */

import type { JSX } from "preact";
import { note, origin, setNote } from "./state/workspace";
import { IconButton } from "./widgets/Icon";

export function Note(): JSX.Element | null {
  if (!note.value) return null;
  return (
    <aside class="link-note" aria-label="Note">
      <strong>{origin.value === "link" ? "Note in this link" : "Note"}</strong>
      <p tabIndex={0}>{note.value}</p>
      <IconButton icon="close" label="Remove the note" onClick={() => setNote("")} />
    </aside>
  );
}
