import assert from "node:assert/strict";
import { describe, test } from "node:test";
import type { Locator } from "playwright-core";
import { visit } from "./support/harness";
import { fragment } from "./support/shaders";

describe("passes", () => {
  test("choosing one shows what it does, its diff, its tree and its remarks", async () => {
    const page = await visit();
    await page.paste(fragment("color = vec4(x * (2.0 + 3.0));"));
    await page.rows(page.tree, "Binary +").waitFor();
    await page.chooseStep("fold-constants");
    assert.deepEqual(await page.output.locator(".removed, .added").allTextContents(), [
      "    color = vec4(x * (2.0 + 3.0));",
      "    color = vec4(x * 5.0);",
    ]);
    assert.equal(await page.rows(page.tree, "Binary +").count(), 0);
    await page.passes.getByText(/^Runs because/).waitFor();

    await page.passes.locator(".remark").hover();
    assert.match(await page.lit(page.editor), /^\(?2\.0 \+ 3\.0\)?$/);
    assert.match(await page.lit(page.tree), /Literal.* 5\.0/);
    assert.deepEqual(await page.passes.locator(".step.lit .step-name").allTextContents(), ["fold-constants"]);
  });

  test("the arrow keys step through them, past those that are hidden", async () => {
    const page = await visit();
    const names = page.passes.locator(".step:is(.stage, .changed) .step-name");
    assert.notEqual(await page.passes.locator(".step.unchanged").count(), 0);
    await page.click("Hide passes that changed nothing");
    await page.chooseStep("parse");
    const [, ...later] = await names.allTextContents();
    assert.ok(later.length > 4);
    for (const name of later) {
      await page.press("ArrowDown");
      assert.equal(await page.chosenStep(), name);
      if (name !== "lower") await page.output.getByText(`What ${name} changed`).waitFor();
    }
    await page.rows(page.output, "OpEntryPoint").waitFor();
    await page.press("ArrowUp");
    assert.equal(await page.chosenStep(), later.at(-2));
  });

  test("one that is switched on brings what it needs, and goes when that is switched off", async () => {
    const page = await visit();
    await page.paste(fragment("float a;\ncolor = vec4(a = x);"));
    await page.click("GLSL", "tab");
    const isOn = (name: string): Promise<boolean> =>
      page.page.getByLabel(`Run ${name}`, { exact: true }).isChecked();
    assert.equal(await isOn("defer-global-initializers"), false);

    await page.click("Run initialize-variables", "checkbox");
    assert.equal(await isOn("defer-global-initializers"), true);
    assert.match(await page.copyOutput(), /float a = 0\.0;/);
    await page.click("Run defer-global-initializers", "checkbox");
    assert.equal(await isOn("initialize-variables"), false);
    assert.match(await page.copyOutput(), /float a;/);
  });

  test("one that the target needs says so when it is switched off, and can come back", async () => {
    const page = await visit();
    await page.click("Run gather-uniforms", "checkbox");
    assert.match((await page.problems()).join(), /gather-uniforms is skipped/);
    await page.click("Run gather-uniforms", "checkbox");
    assert.deepEqual(await page.problems(), []);

    // It is now chosen by name, and GLSL has no such pass.
    await page.click("GLSL", "tab");
    assert.deepEqual(await page.problems(), []);
  });

  test("the optimiser adds steps on the IR, whose diffs are SPIR-V", async () => {
    const page = await visit();
    await page.paste(fragment("color = vec4(sin(x) + sin(x));"));
    await page.click("Optimise", "checkbox");
    await page.chooseStep("number-values");
    await page.output.locator(".removed", { hasText: "Sin" }).first().waitFor();

    await page.click("GLSL", "tab");
    assert.deepEqual(await page.problems(), []);
  });

  test("can be moved and repeated with keys, buttons and the mouse, which makes an exact pipeline", async () => {
    const page = await visit();
    await page.paste(fragment("color = vec4(sin(x) + sin(x));"));
    await page.click("Optimise", "checkbox");
    const ran = (): Promise<string[]> => page.passes.locator(".step:not(.off) .step-name").allTextContents();
    const before = await ran();
    const at = before.indexOf("number-values");
    const swapped = before.toSpliced(at, 2, ...before.slice(at, at + 2).reverse());

    await page.chooseStep("number-values");
    await page.press("Alt+ArrowDown");
    assert.deepEqual(await ran(), swapped);
    await page.passes.locator("[aria-current=step]:focus", { hasText: "number-values" }).waitFor();
    await page.panel.getByText(/--pipeline \S*number-values/).waitFor();
    await page.click(/^Run earlier/);
    await page.click(/^Run once more/);
    assert.deepEqual(await ran(), before.toSpliced(at, 0, "number-values"));
    await page.output.getByText("number-values changed nothing here").waitFor();
    await page.passes.locator("[aria-current=step]").focus();
    await page.press("Delete");
    assert.deepEqual(await ran(), before);

    const row = (index: number): Locator => page.passes.locator(".step").nth(index);
    await row(at).dragTo(row(at + 1));
    await page.settle();
    assert.deepEqual(await ran(), swapped);
    await row(before.indexOf("lower") + 1).click();
    await page.press("Alt+ArrowUp");
    await page.notices.getByText("cannot change places").waitFor();
    assert.deepEqual([await ran(), await page.problems()], [swapped, []]);
  });

  test("a preset changes the output", async () => {
    const page = await visit();
    await page.click("GLSL", "tab");
    await page.choose("Preset", "Minified");
    assert.match(await page.copyOutput(), /void main\(\)\{/);
  });
});
