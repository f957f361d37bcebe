import assert from "node:assert/strict";
import { describe, test } from "node:test";
import type { Locator } from "playwright-core";
import { visit } from "./support/harness";
import type { Playground } from "./support/Playground";
import { fragment, repeat } from "./support/shaders";

function marked(page: Playground, name: string): Promise<string[]> {
  return page.page.evaluate((key) => [...(CSS.highlights.get(key) ?? [])].map(String), name);
}

async function find(page: Playground, pane: Locator, text: string, count: string): Promise<void> {
  await pane.getByRole("button", { name: /^Find in/ }).click();
  await pane.getByRole("textbox", { name: "Find" }).fill(text);
  await pane.getByRole("search").getByText(count).waitFor();
  await page.settle();
}

describe("searching", () => {
  test("finds rows that are out of view or folded away, and text in the other panes", async () => {
    const page = await visit();
    await page.paste(
      fragment(`${repeat(80, (index) => `color += x * ${index}.0;\n`)}color.x = tan(tan(x));`),
    );
    await page.rows(page.output).first().click();
    await page.press("ControlOrMeta+f");
    await page.output.getByRole("textbox", { name: "Find" }).fill("450 tan %");
    await page.output.getByText("1 of 2").waitFor();
    const current = page.output.locator(".row[aria-selected=true]");
    const first = await current.innerText();
    await page.press("Enter");
    await page.output.getByText("2 of 2").waitFor();
    assert.notEqual(await current.innerText(), first);
    assert.deepEqual(await marked(page, "found-current"), ["450 Tan %"]);
    const isOnCurrent = (row: Element): boolean =>
      [...(CSS.highlights.get("found-current") ?? [])].every(({ startContainer }) =>
        row.contains(startContainer),
      );
    assert.ok(await current.evaluate(isOnCurrent));
    assert.equal(await page.lit(page.editor), "tan(tan(x))");
    await page.press("Escape");
    assert.deepEqual(await marked(page, "found"), []);
    await page.output.locator(".rows:focus").waitFor();

    await page.click("Fold all");
    await find(page, page.tree, "79.0", "1 of 1");
    await page.rows(page.tree, /Literal 79\.0/).waitFor();
    assert.deepEqual(await marked(page, "found-current"), ["79.0"]);
    await find(page, page.passes, "fold-const", "1 of 1");
    await page.click("Reflection", "tab");
    await find(page, page.panel, "(nothing)", "None");
    await page.click("Find in Source");
    await page.page.locator(".cm-search input:focus").waitFor();
  });
});

describe("an explanation", () => {
  test("is shown for the node or instruction under the mouse, or that the keyboard is on", async () => {
    const page = await visit();
    await page.paste(fragment("color = vec4(sqrt(x)).wzyx;"));
    await page.rows(page.tree, "Swizzle").hover();
    await page.tree.getByText("picked and ordered by letter").waitFor();
    await page.rows(page.output, "Sqrt").hover();
    await page.output.getByText("undefined for a negative operand").waitFor();
    assert.equal(await page.tree.locator(".explanation").innerText(), "");

    await page.page.mouse.move(0, 0);
    await page.output.getByRole("listbox").focus();
    await page.press("End");
    await page.output.getByText("Ends a function.").waitFor();
  });
});
