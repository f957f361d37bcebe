import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { visit } from "./support/harness";

describe("the bottom panel", () => {
  test("reflection gives a block's members with their offsets", async () => {
    const page = await visit();
    await page.openExample("Skinning");
    const blocks = page.panel.getByRole("table", { name: "Uniform blocks" });
    const titles = await blocks.getByRole("columnheader").allTextContents();
    const cells = await blocks.getByRole("row", { name: "fogDensity" }).locator("th, td").allTextContents();
    assert.deepEqual(
      ["Type", "Offset", "Size"].map((title) => cells[titles.indexOf(title)]),
      ["float", "76", "4"],
    );
  });

  test("the browser's own translation is shown, or its refusal, or why there is none", async () => {
    const page = await visit();
    await page.click(/ANGLE/, "tab");
    await page.panel.getByText("What the browser makes of the source as written").waitFor();
    await page.rows(page.panel).first().waitFor();

    await page.type("float wrong = missing;");
    await page.rows(page.panel, /ERROR.*missing/).waitFor();

    await page.openExample("Histogram");
    await page.click(/ANGLE/, "tab");
    await page.panel.getByText("WebGL has only vertex and fragment shaders.").waitFor();
  });
});
