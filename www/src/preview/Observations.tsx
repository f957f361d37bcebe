/** What the interpreter saw: the values at the chosen pixel, and undefined behaviour anywhere. */

import type { JSX } from "preact";
import type { Program } from "../generated/compiler";
import type { Finding } from "../generated/runner";
import { Message } from "../panes/Message";
import { valueLines } from "../panes/Values";
import { choosePixel, isPlaying } from "../state/inputs";
import { interpreted } from "../state/pictures";
import { lit } from "../state/pointing";
import { fitsEditor } from "../state/subject";
import { inspected, pixel, valuesOf } from "../state/values";
import { files } from "../state/workspace";
import { Icon, IconButton } from "../widgets/Icon";
import { LongList } from "../widgets/LongList";
import { capitalized } from "../widgets/text";

export function PixelValues(): JSX.Element {
  const chosen = pixel.value;
  return (
    <>
      <div class="side-heading">
        <h3>Pixel {chosen?.join(", ")}</h3>
        {chosen && (
          <IconButton icon="close" label="Stop showing values" onClick={() => choosePixel(undefined)} />
        )}
      </div>
      {chosen ? (
        <div class="pixel-values">
          <Inspected />
        </div>
      ) : (
        <p class="hint">
          Click a picture, and every expression and instruction shows the values it took there.
        </p>
      )}
    </>
  );
}

function Inspected(): JSX.Element | null {
  if (!inspected.value) return isPlaying.value ? <p class="hint">Pause to see its values.</p> : null;
  const { ofOutput: inspection, question } = inspected.value;
  if ("refusal" in inspection) {
    const { refusal, range } = inspection;
    return (
      <Message message={`${capitalized(refusal)}.`} range={range} program={question.run.subject.program} />
    );
  }
  const [range, observed] = [lit.value, valuesOf(lit.value)];
  return (
    <>
      <p class="colour">
        {inspection.colour && <Swatch />}
        {inspection.colour ? <code>{inspection.colour}</code> : "Nothing is drawn here."}
      </p>
      {range && observed ? (
        <div class="watched">
          <code>{files.value[range.file]?.text.slice(range.from, range.to)}</code>
          <pre>{valueLines(observed)}</pre>
        </div>
      ) : (
        <p class="hint">Point at an expression for its values.</p>
      )}
    </>
  );
}

function Swatch(): JSX.Element | null {
  const [picture, [x, y] = [0, 0]] = [interpreted.value?.picture, pixel.value];
  if (!picture || "refusal" in picture) return null;
  const at = 4 * (y * picture.width + x);
  return <span class="swatch" style={{ background: `rgb(${picture.rgba.subarray(at, at + 3).join()})` }} />;
}

export function Findings(): JSX.Element | null {
  if (!interpreted.value || "refusal" in interpreted.value.picture) return null;
  const { findings } = interpreted.value.picture;
  const { subject } = interpreted.value.run;
  const program = fitsEditor(subject) ? subject.program : undefined;
  return (
    <>
      <div class="side-heading">
        <h3>Undefined behaviour</h3>
        {findings.length > 0 && <span class="badge warning">{findings.length}</span>}
      </div>
      {findings.length === 0 && <p class="hint">The interpreter met none in this picture.</p>}
      <LongList count={findings.length}>
        {(row) => findings[row] && <FindingRow finding={findings[row]} program={program} />}
      </LongList>
    </>
  );
}

function FindingRow({ finding, program }: { finding: Finding; program: Program | undefined }): JSX.Element {
  const { message, range, effect, effectRange, pixel } = finding;
  return (
    <div class="finding">
      <div class="problem-line">
        <Icon name="warning" />
        <Message message={capitalized(message)} range={range} program={program} />
      </div>
      {effect && (
        <div class="problem-line note">
          <Message message={`The value ${effect}`} range={effectRange} program={program} />
        </div>
      )}
      {pixel && (
        <div class="problem-line note">
          <button class="text-link" onClick={() => choosePixel(pixel)}>
            First at pixel {pixel.join(", ")}
          </button>
        </div>
      )}
    </div>
  );
}
