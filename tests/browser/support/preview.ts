/** The preview's pictures as a person sees them. */

import type { Locator } from "playwright-core";
import type { Playground } from "./Playground";

export const PICTURES = ["Source", "Output", "Interpreter"] as const;
type Name = (typeof PICTURES)[number];

/** A picture that is up to date. */
export function canvas(page: Playground, name: Name): Locator {
  return page.panel.locator(`figure[aria-label=${name}][aria-busy=false] canvas`);
}

/** Red, green and blue at the top left of a picture. */
export function corner(page: Playground, name: Name): Promise<number[]> {
  return canvas(page, name).evaluate((drawn: HTMLCanvasElement) => [
    ...(drawn.getContext("2d")?.getImageData(0, 0, 1, 1).data.slice(0, 3) ?? []),
  ]);
}

export function corners(page: Playground): Promise<number[][]> {
  return Promise.all(PICTURES.map((name) => corner(page, name)));
}
