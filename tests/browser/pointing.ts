import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { visit } from "./support/harness";
import { fragment, repeat } from "./support/shaders";

const SHADER = fragment("// ünïcode 🙂\ncolor = vec4(sin(x) * sqrt(x));");
const FILLER = repeat(200, (index) => `color.r += x * ${index}.5;\n`);

describe("pointing", () => {
  test("at the source lights the tree and the SPIR-V", async () => {
    const page = await visit();
    await page.paste(SHADER);
    await page.word("sqrt").click();
    await page.word("sin").hover();
    assert.match(await page.lit(page.tree), /sin/);
    assert.match(await page.lit(page.output), /OpExtInst .* Sin /);
    assert.equal(await page.lit(page.editor), "sin(x)");
  });

  test("at the tree lights the source and the GLSL, and tells the precision", async () => {
    const page = await visit();
    await page.paste(SHADER);
    await page.click("GLSL", "tab");
    await page.rows(page.tree, "Binary *").hover();
    assert.equal(await page.lit(page.editor), "sin(x) * sqrt(x)");
    assert.equal(await page.lit(page.output), "sin(x) * sqrt(x)");
    await page.tree.getByText("highp float from its operands").waitFor();
  });

  test("at either output lights the source and the tree, until the mouse leaves", async () => {
    const page = await visit();
    await page.paste(SHADER);
    await page.rows(page.output, "Sqrt").hover();
    assert.equal(await page.lit(page.editor), "sqrt(x)");
    assert.match(await page.lit(page.tree), /sqrt/);

    await page.click("GLSL", "tab");
    assert.equal(await page.page.locator(".lit").count(), 0);
    await page.output.getByText("sin", { exact: true }).hover();
    assert.equal(await page.lit(page.editor), "sin(x)");
    assert.match(await page.lit(page.tree), /sin/);
  });

  test("a click scrolls the other panes there, and opens folds", async () => {
    const page = await visit();
    await page.paste(fragment(`color = vec4(sin(x));\n${FILLER}color.g = sqrt(x);`));
    await page.click("Fold all");
    await page.rows(page.tree, "Function main").waitFor();
    assert.equal(await page.rows(page.tree, "Assign").count(), 0);
    await page.word("sqrt").click();
    assert.match(await page.lit(page.tree), /sqrt/);
    assert.match(await page.lit(page.output), /Sqrt/);

    await page.tree.getByRole("tree").evaluate((list) => list.scrollTo(0, 0));
    await page.rows(page.tree, "sin").click();
    assert.equal(await page.lit(page.editor), "sin(x)");
    assert.match(await page.lit(page.output), /Sin/);
    assert.equal(await page.word("sqrt").count(), 0);
  });

  test("at what is out of view gives a glimpse of its instruction, not of its decoration", async () => {
    const page = await visit();
    await page.paste(fragment(`${FILLER}color.g = sqrt(x);`).replace("highp", "mediump"));
    await page.word("sqrt").hover();
    await page.output.locator(".glimpse", { hasText: "Sqrt" }).waitFor();
    await page.tree.locator(".glimpse", { hasText: "sqrt" }).waitFor();
    assert.equal(await page.rows(page.output, "Sqrt").count(), 0);
  });

  test("at what a pass removed lights it in the diff", async () => {
    const page = await visit();
    await page.paste(fragment("color = vec4(x);", "float unused() { return sqrt(x); }"));
    await page.chooseStep("prune-unused-functions");
    await page.word("sqrt").hover();
    assert.equal(await page.lit(page.output), "sqrt(x)");
  });

  test("a click on what came from an included file turns to that file", async () => {
    const page = await visit();
    await page.openExample("Water");
    await page.rows(page.tree, "Builtin sin").click();
    await page.page.getByRole("tab", { name: "waves.glsl", selected: true }).waitFor();
    assert.equal(await page.lit(page.editor), "sin(dot(p, direction) / size + time)");
    assert.match(await page.lit(page.output), /Sin/);
  });

  test("the keyboard walks and folds the tree, and folds outlast edits", async () => {
    const page = await visit();
    await page.paste(SHADER);
    await page.tree.getByRole("tree").focus();
    await page.press("End", "ArrowLeft");
    assert.equal(await page.lit(page.editor), "sqrt(x)");
    await page.press("ArrowLeft");
    await page.editor.focus();
    await page.press("ControlOrMeta+Home", "End", "Enter");
    await page.page.keyboard.type("const int earlier = 1;");
    await page.rows(page.tree, "earlier").waitFor();
    assert.equal(await page.rows(page.tree, "sqrt").getAttribute("aria-expanded"), "false");
  });
});
