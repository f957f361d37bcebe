/** The preview: three pictures of the program, what they are drawn from, and what was seen in drawing them. */

import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { Message } from "../panes/Message";
import { resetInputs } from "../state/inputs";
import { described, isPreviewShown } from "../state/pictures";
import { compiled, errorCount } from "../state/results";
import { fitsEditor } from "../state/subject";
import { capitalized, Empty } from "../widgets/text";
import { Inputs } from "./Inputs";
import { Findings, PixelValues } from "./Observations";
import { Pictures } from "./Pictures";

export function PreviewPanel(): JSX.Element {
  useEffect(() => {
    isPreviewShown.value = true;
    return () => (isPreviewShown.value = false);
  }, []);

  if (!compiled.value && errorCount.value > 0)
    return <Empty icon="error">There is no picture until the program compiles. See Problems.</Empty>;
  if (!described.value) return <Empty>Starting the interpreter…</Empty>;
  const { scene, run } = described.value;
  if ("refusal" in scene) {
    const program = fitsEditor(run.subject) ? run.subject.program : undefined;
    const hasInputs = Object.keys(run.inputs).length > 0;
    return (
      <Empty icon="info">
        <Message message={`${capitalized(scene.refusal)}.`} range={scene.range} program={program} />{" "}
        {hasInputs && (
          <button class="button outlined" onClick={resetInputs}>
            Reset the preview’s inputs
          </button>
        )}
      </Empty>
    );
  }
  return (
    <div class="preview">
      <Pictures scene={scene} />
      <section class="preview-side" aria-label="Observations" tabIndex={0}>
        <PixelValues />
        <Findings />
      </section>
      <section class="preview-side" aria-label="Inputs">
        <Inputs scene={scene} />
      </section>
    </div>
  );
}
