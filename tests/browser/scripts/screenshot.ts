/** Makes docs/screenshot.png from the built site. */

import path from "node:path";
import { Playground } from "../support/Playground";
import { canvas } from "../support/preview";
import { openSite, ROOT } from "../support/site";

const site = await openSite();
const profile = await site.browser.newContext({
  viewport: { width: 1440, height: 900 },
  deviceScaleFactor: 1.5,
  colorScheme: "dark",
});
const page = await Playground.open(profile, site.url);
await page.openExample("Shadertoy");
await page.notices.getByRole("button").last().click();
await page.click("Optimise", "checkbox");
await page.click("Hide passes that changed nothing");
await page.panel.getByLabel("Time in seconds").fill("2");
await canvas(page, "Output").waitFor();
await canvas(page, "Interpreter").click({ position: { x: 145, y: 115 } });
await page.tree.locator(".value").first().waitFor();
await page.word("scene").last().click();
await page.passes.getByText(/^Same results/).waitFor();
await page.page.mouse.move(0, 0);
await page.page.screenshot({ path: path.join(ROOT, "docs/screenshot.png") });
await site.close();
