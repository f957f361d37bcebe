/** The Hunt as a person uses it. */

import type { Playground } from "./Playground";

export async function openTool(page: Playground, name: string): Promise<void> {
  await page.click("Hunt", "tab");
  await page.click(name, "tab");
}

export async function fill(page: Playground, numbers: Record<string, number>): Promise<void> {
  for (const [name, value] of Object.entries(numbers))
    await page.panel.getByRole("spinbutton", { name, exact: true }).fill(String(value));
}

/** Waits until the side that shows results says `text`, and gives all of that phrase. */
export function outcome(page: Playground, text: string | RegExp): Promise<string> {
  return page.panel.locator(".outcome").getByText(text, { exact: true }).innerText();
}

export function clipboard({ page }: Playground): Promise<string> {
  return page.evaluate(() => navigator.clipboard.readText());
}
