import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { site, visit } from "./support/harness";

describe("the layout", () => {
  test("on a phone shows one pane at a time, and the selection follows", async () => {
    const page = await visit(site.url, {
      viewport: { width: 360, height: 740 },
      hasTouch: true,
      isMobile: true,
    });
    assert.equal(await page.output.isVisible(), false);
    await page.word("pow").tap();
    await page.click("Output", "tab");
    await page.rows(page.output, / Pow /).waitFor();
    assert.equal(await page.editor.isVisible(), false);
    assert.equal(await page.page.evaluate(() => document.body.scrollWidth), 360);
  });

  test("keeps the panes' sizes and the theme", async () => {
    const page = await visit(site.url, { colorScheme: "light" });
    const treeLeft = async (): Promise<number> => Math.round((await page.tree.boundingBox())?.x ?? 0);
    const background = (): Promise<string> =>
      page.tree.evaluate((pane) => getComputedStyle(pane).backgroundColor);
    const light = await background();
    await page.page.getByRole("separator", { name: "Between source and AST" }).hover();
    await page.page.mouse.down();
    await page.page.mouse.move(300, 400);
    await page.page.mouse.up();
    await page.click("Switch between light and dark");
    await page.reload();
    assert.ok(Math.abs((await treeLeft()) - 300) <= 2);
    assert.notEqual(await background(), light);
  });
});
