/** Something that the compiler or the interpreter said, which leads to its place in the source. */

import type { JSX } from "preact";
import { jumpTo } from "../editor/editor";
import type { Note, Program } from "../generated/compiler";
import { pointsAt } from "../state/pointing";
import { Prose } from "../widgets/text";
import { Place } from "./Place";

/** `program` is the one that the range is in. Without it, the message leads nowhere. */
export function Message({ message, range, program }: Note & { program: Program | undefined }): JSX.Element {
  if (!range || !program) {
    return (
      <span class="message">
        <Prose text={message} />
      </span>
    );
  }
  return (
    <button class="message" {...pointsAt(range)} onClick={() => jumpTo(range)}>
      <Prose text={message} />
      <Place range={range} program={program} />
    </button>
  );
}
