import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { visit } from "./support/harness";
import { fragment } from "./support/shaders";

describe("editing", () => {
  test("opens on an example with all four panes filled", async () => {
    const page = await visit();
    assert.match(await page.source(), /void main\(\)/);
    await page.rows(page.tree, "Material").first().waitFor();
    await page.passes.getByText("fold-constants").waitFor();
    await page.rows(page.output, "OpEntryPoint Fragment").waitFor();
    await page.panel.getByText("No problems").waitFor();
  });

  test("typing updates the tree and the output, and the last key wins", async () => {
    const page = await visit();
    await page.paste(fragment("color = vec4(x);"));
    await page.type("in vec2 typed;");
    await page.rows(page.tree, /typed.*vec2/).waitFor();
    await page.press("Shift+Home", "Backspace");
    await page.type("flat in int other;");
    assert.deepEqual(await page.problems(), []);
    assert.match(await page.copyOutput(), /OpDecorate %other Flat/);
    assert.equal(await page.rows(page.tree, "typed").count(), 0);
  });

  test("with errors, the tree is new and the output is the last that compiled", async () => {
    const page = await visit();
    await page.paste(fragment("color = vec4(x * (2.0 + 3.0));"));
    await page.type("float fresh = missing;");
    assert.match((await page.problems()).join(), /missing.*shader\.frag:9:15/s);
    assert.equal(await page.editor.locator(".cm-lintRange-error").innerText(), "missing");
    await page.rows(page.tree, "fresh").waitFor();
    await page.output.getByText("1 error. This is the last output that compiled.").waitFor();

    await page.chooseStep("fold-constants");
    await page.output.locator(".added", { hasText: "x * 5.0" }).waitFor();
  });

  test("a problem leads to its place, and its fix mends it and can be undone", async () => {
    const page = await visit();
    await page.paste(fragment("/* größe 🙂 */ float gain = 2;\ncolor = vec4(gian);", "// é"));
    assert.equal((await page.problems()).length, 2);
    await page.panel.locator(".message", { hasText: "gian" }).click();
    await page.press("-");
    assert.match(await page.source(), /vec4\(-gian\)/);

    await page.click(/^Fix.*gain/);
    await page.click(/^Fix.*2\.0/);
    assert.match(await page.source(), /gain = 2\.0;\ncolor = vec4\(-gain\)/);
    assert.deepEqual(await page.problems(), []);
    await page.press("ControlOrMeta+z");
    assert.match(await page.source(), /gain = 2;\ncolor = vec4\(-gain\)/);
  });

  test("no-break spaces and curly quotes from a web page are named, and mended by a click", async () => {
    const page = await visit();
    await page.drop([
      { name: "a.frag", text: "" },
      { name: "tint.glsl", text: "uniform vec4 tint;" },
    ]);
    await page.paste(fragment("\u00A0\u00A0color\u00A0= tint;", "#include \u201Ctint.glsl\u201D"));
    const named = new Set<string>();
    for (let fixes = 0; fixes < 4 && (await page.problems()).length > 0; fixes++) {
      for (const [name] of (await page.problems()).join().matchAll(/no-break space|curly quote/g))
        named.add(name);
      await page.panel.getByRole("button", { name: /^Fix/ }).first().click();
      await page.settle();
    }
    assert.deepEqual([...named].sort(), ["curly quote", "no-break space"]);
    assert.equal(await page.source(), fragment("  color = tint;", '#include "tint.glsl"'));
    assert.deepEqual(await page.problems(), []);
  });

  test("a vertex shader or Shadertoy code can be pasted over the fragment example", async () => {
    const page = await visit();
    await page.paste("attribute vec4 position;\nvoid main() { gl_Position = position; }");
    assert.equal(await page.chosen("Stage"), "Auto: vertex");
    assert.deepEqual(await page.problems(), []);

    await page.paste(
      "void mainImage(out vec4 color, vec2 at) { color = vec4(at / iResolution.xy, iTime, 1); }",
    );
    await page.page.getByText("Shadertoy ·").waitFor();
    assert.deepEqual(await page.problems(), []);
    await page.rows(page.output, "OpEntryPoint Fragment").waitFor();
  });

  test("the options reach the compiler", async () => {
    const page = await visit();
    await page.paste("out vec4 color;\nvoid main() { color = vec4(LEVEL); }");
    await page.choose("Stage", "Fragment");
    await page.click("Options");
    await page.choose("Default version", "GLSL 4.50");
    await page.page.getByLabel("Defines").fill("LEVEL=0.125");
    await page.click(/^Debug information/, "checkbox");
    await page.press("Escape");
    assert.equal(await page.chosen("Dialect"), "Auto: GL dialect");
    await page.choose("Vulkan target", "Vulkan 1.2");
    assert.match(await page.copyOutput(), /Version: 1\.5.*OpConstant %\w+ 0\.125.*OpLine/s);

    await page.click("GLSL", "tab");
    await page.choose("GLSL version to write", "GLSL ES 3.00");
    assert.match(await page.copyOutput(), /^#version 300 es/);
  });
});
