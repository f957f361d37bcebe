/** Makes docs/screenshot.png from the built site. */

import path from "node:path";
import { Playground } from "../support/Playground";
import { openSite, ROOT } from "../support/site";

const site = await openSite();
const profile = await site.browser.newContext({
  viewport: { width: 1440, height: 900 },
  deviceScaleFactor: 1.5,
  colorScheme: "dark",
});
const page = await Playground.open(profile, site.url);
await page.click("Reflection", "tab");
await page.chooseStep("fold-constants");
await page.click("Result", "tab");
await page.word("pow").click();
await page.page.mouse.move(0, 0);
await page.page.screenshot({ path: path.join(ROOT, "docs/screenshot.png") });
await site.close();
