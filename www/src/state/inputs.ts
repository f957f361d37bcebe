/** Changes to what the preview runs the program on. */

import { batch, effect, signal } from "@preact/signals";
import type { Preview, PreviewTexture } from "../generated/compiler";
import { editedAt, generation, preview } from "./workspace";

export const isPlaying = signal(false);
generation.subscribe(() => (isPlaying.value = false));

effect(() => {
  if (!isPlaying.value) return undefined;
  let before = performance.now();
  let frame = requestAnimationFrame(function advance(): void {
    const now = performance.now();
    // A hidden tab gets no frames, and the time should not leap when it comes back.
    const time = (preview.value.time ?? 0) + Math.min(now - before, 250) / 1000;
    preview.value = { ...preview.value, time: Math.round(time * 1000) / 1000 };
    before = now;
    frame = requestAnimationFrame(advance);
  });
  return () => cancelAnimationFrame(frame);
});

export function setInputs(change: Preview): void {
  batch(() => {
    preview.value = { ...preview.value, ...change };
    editedAt.value = Date.now();
  });
}

/** Without numbers, the uniform goes back to its default. */
export function setUniform(name: string, numbers: number[] | undefined): void {
  const others = preview.value.values?.filter((value) => value.name !== name) ?? [];
  setInputs({ values: numbers ? [...others, { name, numbers }] : others });
}

export function textureNamed(name: string): PreviewTexture {
  return preview.value.textures?.find((texture) => texture.name === name) ?? { name };
}

export function setTexture(name: string, change: Partial<PreviewTexture>): void {
  const changed = { ...textureNamed(name), ...change };
  const others = preview.value.textures?.filter((texture) => texture.name !== name) ?? [];
  const isSet = [changed.png, changed.nearest, changed.clamp].some(Boolean);
  setInputs({ textures: isSet ? [...others, changed] : others });
}

/** Like a selection, the pixel travels with the work but is no edit. */
export function choosePixel(pixel: Preview["pixel"]): void {
  batch(() => {
    isPlaying.value = false;
    preview.value = { ...preview.value, pixel };
  });
}

export function resetInputs(): void {
  batch(() => {
    preview.value = {};
    setInputs({});
  });
}
