/** Pictures for textures, as the PNG files in base64 that a link holds: the page's own, and the visitor's. */

import { setTexture } from "../state/inputs";
import { messageOf, notify, warn } from "../state/notices";

export const PNG_URL = "data:image/png;base64,";
const TOPIC = "image";
/** Pixels a side. A larger picture would make a link that few programs pass on. */
const LARGEST = 256;

type Pattern = (x: number, y: number) => number[];

const PATTERNS: Record<string, [side: number, colourAt: Pattern]> = {
  Checker: [64, (x, y) => grey((x ^ y) & 8 ? 235 : 35)],
  Gradient: [32, (x, y) => [x * 8 + 4, 251 - y * 8, 128]],
  Bricks: [64, (x, y) => (y % 16 < 2 || (x + (y & 16)) % 32 < 2 ? grey(205) : [172, 74, 52])],
  Noise: [
    32,
    (x, y) => grey(Math.imul(Math.imul(x + 32 * y + 1, 0x9e3779b1) >>> 9, 0x85ebca6b + x * y) >>> 24),
  ],
  White: [1, () => grey(255)],
};

function grey(level: number): number[] {
  return [level, level, level];
}

function encode(width: number, height: number, paint: (context: CanvasRenderingContext2D) => void): string {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (context) paint(context);
  return canvas.toDataURL("image/png").slice(PNG_URL.length);
}

let made: { name: string; png: string }[] | undefined;

export function builtInImages(): { name: string; png: string }[] {
  return (made ??= Object.entries(PATTERNS).map(([name, [side, colourAt]]) => {
    const image = new ImageData(side, side);
    for (let at = 0; at < side * side; at++) {
      image.data.set([...colourAt(at % side, Math.floor(at / side)), 255], 4 * at);
    }
    return { name, png: encode(side, side, (context) => context.putImageData(image, 0, 0)) };
  }));
}

/** Gives the sampler `name` the picture in `file`, or says why not. */
export async function setImage(name: string, file: File): Promise<void> {
  try {
    const image = await createImageBitmap(file);
    const scale = Math.min(1, LARGEST / Math.max(image.width, image.height));
    const [width = 1, height = 1] = [image.width, image.height].map((side) => Math.ceil(side * scale));
    const png = encode(width, height, (context) => {
      context.imageSmoothingQuality = "high";
      context.drawImage(image, 0, 0, width, height);
    });
    setTexture(name, { png });
    const scaled = scale < 1 ? `, scaled to ${width} × ${height} to fit in a link` : "";
    notify({ topic: TOPIC, text: `\`${name}\` is now ${file.name}${scaled}` });
  } catch (error) {
    warn(TOPIC, `\`${file.name}\` cannot be read as an image: ${messageOf(error)}`);
  }
}

/** It goes to the texture that it is dropped on, or else to the first that the preview lists. */
export function dropImage(file: File, target: EventTarget | null): void {
  const own = target instanceof Element ? target.closest<HTMLElement>("[data-texture]") : null;
  const name = (own ?? document.querySelector<HTMLElement>("[data-texture]"))?.dataset.texture;
  if (name) void setImage(name, file);
  else
    warn(TOPIC, "An image is for a texture. Open Preview on a shader that has a sampler, and drop it there.");
}
