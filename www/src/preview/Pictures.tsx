/** The source and the output on WebGL 2, and the interpreter's picture. A click on any chooses a pixel. */

import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Refusal, Scene } from "../generated/runner";
import { Message } from "../panes/Message";
import type { GpuPicture } from "../runner/Gpu";
import { choosePixel, isPlaying } from "../state/inputs";
import {
  allowGpu,
  gpuFailure,
  interpreted,
  mayUseGpu,
  onGpu,
  outputStep,
  type Run,
  run,
} from "../state/pictures";
import { compiled, isStale } from "../state/results";
import { fitsEditor } from "../state/subject";
import { pixel } from "../state/values";
import { Icon } from "../widgets/Icon";
import { capitalized, counted } from "../widgets/text";

/** By how much, out of 255, a channel may differ through rounding and filtering alone. */
const TOLERANCE = 3;
/** The share of pixels that the edges of shapes can account for. */
const FEW = 0.005;
const ARROWS: Partial<Record<string, [number, number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowDown: [0, -1],
  ArrowUp: [0, 1],
};

export function Pictures({ scene }: { scene: Scene }): JSX.Element {
  const [gpu, own] = [mayUseGpu.value ? onGpu.value : undefined, interpreted.value];
  const step = own && compiled.value?.shader?.steps[own.step]?.name;
  const isOutput = compiled.value?.query.output === "result";
  return (
    <div class="pictures" style={{ "--aspect": scene.width / scene.height }}>
      <Figure title="Source" detail="WebGL 2" picture={gpu?.source} of={gpu?.run}>
        <GpuGate />
      </Figure>
      <Figure title="Output" detail="WebGL 2" picture={gpu?.output} of={gpu?.run} reference={gpu?.source}>
        {!mayUseGpu.value && <p>Not run</p>}
      </Figure>
      <Figure
        title="Interpreter"
        detail={isOutput || !step ? "the output" : `after ${step}`}
        picture={own?.picture}
        of={own?.step === outputStep.value ? own.run : undefined}
        reference={gpu?.run === own?.run && !isPlaying.value ? gpu?.source : undefined}
      />
    </div>
  );
}

function GpuGate(): JSX.Element | null {
  if (mayUseGpu.value) return null;
  const failure = gpuFailure.value;
  return (
    <>
      <p>
        {failure ? `${capitalized(failure)}.` : "This shader came in a link, and a shader can hang a GPU."}
      </p>
      <button class="button primary" onClick={allowGpu}>
        {failure ? "Try again" : "Run on the GPU"}
      </button>
    </>
  );
}

interface FigureProps {
  title: string;
  detail: string;
  picture: GpuPicture | Refusal | undefined;
  of: Run | undefined;
  /** The source's picture on the same inputs. */
  reference?: GpuPicture | Refusal;
  /** Stands in for a missing picture. */
  children?: ComponentChildren;
}

function Figure({ title, detail, picture, of, reference, children }: FigureProps): JSX.Element {
  const drawn = picture && "rgba" in picture ? picture : undefined;
  const isOutdated = of !== run.value && !isPlaying.value;
  return (
    <figure
      aria-label={title}
      aria-busy={isOutdated}
      class={drawn && (isOutdated || isStale.value) ? "outdated" : ""}
    >
      <figcaption>
        <strong>{title}</strong>
        <span class="subtitle">{detail}</span>
        {drawn?.note && (
          <span class="note" role="img" title={drawn.note} aria-label={drawn.note}>
            <Icon name="info" />
          </span>
        )}
      </figcaption>
      {drawn ? (
        <Canvas label={title} picture={drawn} />
      ) : (
        <div class="picture blank">
          {picture && "refusal" in picture ? (
            <Message
              message={`${capitalized(picture.refusal)}.`}
              range={picture.range}
              program={fitsEditor(of?.subject) ? of?.subject.program : undefined}
            />
          ) : (
            children
          )}
        </div>
      )}
      <p class="comparison">
        {drawn && reference && "rgba" in reference && <Comparison picture={drawn} reference={reference} />}
      </p>
    </figure>
  );
}

function Canvas({ label, picture }: { label: string; picture: GpuPicture }): JSX.Element {
  const { width, height, rgba } = picture;
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const image = new ImageData(width, height);
    // The picture has its bottom row first, and a canvas its top row.
    for (let row = 0; row < height; row++) {
      image.data.set(rgba.subarray(4 * width * row, 4 * width * (row + 1)), 4 * width * (height - 1 - row));
    }
    canvas.current?.getContext("2d")?.putImageData(image, 0, 0);
  }, [picture]);

  const choose = (x: number, y: number): void => {
    const within = (at: number, size: number): number => Math.max(0, Math.min(size - 1, Math.floor(at)));
    choosePixel([within(x, width), within(y, height)]);
  };
  const onPointer = ({ currentTarget, clientX, clientY }: MouseEvent & { currentTarget: Element }): void => {
    const box = currentTarget.getBoundingClientRect();
    choose(((clientX - box.left) / box.width) * width, ((box.bottom - clientY) / box.height) * height);
  };
  const [x, y] = pixel.value ?? [width / 2, height / 2];
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "Escape") choosePixel(undefined);
    const [across, up] = ARROWS[event.key] ?? [];
    if (across === undefined || up === undefined) return;
    event.preventDefault();
    const stride = event.shiftKey ? 10 : 1;
    choose(x + across * stride, y + up * stride);
  };
  return (
    <div class="picture">
      <canvas
        ref={canvas}
        width={width}
        height={height}
        tabIndex={0}
        role="application"
        aria-label={`${label}: click or use the arrow keys to choose a pixel`}
        onClick={onPointer}
        onMouseMove={(event) => event.buttons === 1 && onPointer(event)}
        onKeyDown={onKeyDown}
      />
      {pixel.value && (
        <span
          class="reticle"
          style={{ left: `${(100 * (x + 0.5)) / width}%`, bottom: `${(100 * (y + 0.5)) / height}%` }}
        />
      )}
    </div>
  );
}

function Comparison({ picture, reference }: Record<"picture" | "reference", GpuPicture>): JSX.Element {
  const { count, worst } = useMemo(() => compare(picture.rgba, reference.rgba), [picture, reference]);
  if (count === 0) {
    return (
      <>
        <Icon name="check" />
        <span>Matches the source</span>
      </>
    );
  }
  const [x, y] = [worst % picture.width, Math.floor(worst / picture.width)];
  return (
    <button title="Choose the pixel that differs most" onClick={() => choosePixel([x, y])}>
      <Icon name={count > FEW * picture.width * picture.height ? "unequal" : "approximate"} />
      <span>{counted(count, "pixel differs", "pixels differ")}</span>
    </button>
  );
}

/** How many pixels differ, and the index of the one that differs most. */
function compare(one: Uint8Array, other: Uint8Array): { count: number; worst: number } {
  let [count, worst, widest] = [0, 0, 0];
  for (let index = 0; 4 * index < one.length; index++) {
    let gap = 0;
    for (let at = 4 * index; at < 4 * index + 4; at++)
      gap = Math.max(gap, Math.abs((one[at] ?? 0) - (other[at] ?? 0)));
    if (gap > TOLERANCE) count++;
    if (gap > widest) [worst, widest] = [index, gap];
  }
  return { count, worst };
}
