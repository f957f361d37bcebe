/** SPIR-V and WGSL in, the other languages out, and TGSI with its chart. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { describe, test } from "node:test";
import type { Locator } from "playwright-core";
import { visit } from "./support/harness";
import type { Playground } from "./support/Playground";
import { fragment } from "./support/shaders";
import { COMMAND } from "./support/site";

const SHADER = fragment("float glow = x * x + 0.5;\ncolor = vec4(glow, glow * x, 0.0, 1.0);");

const WGSL = `override level: f32 = 0.25;
@vertex fn place(@location(0) position: vec3f) -> @builtin(position) vec4f { return vec4f(position, 1); }
@fragment fn paint() -> @location(0) vec4f { return vec4f(level); }
@compute @workgroup_size(8) fn idle() {}
`;

describe("other languages", () => {
  test("load naga only when one is chosen, and its output can become the source", async () => {
    const page = await visit();
    const loads: string[] = [];
    page.page.on("request", (request) => loads.push(request.url()));
    await page.paste(SHADER);
    await page.click("GLSL", "tab");
    assert.ok(!loads.some((url) => url.includes("naga")));
    for (const [format, word] of [
      ["MSL", "metal"],
      ["HLSL", "SV_Target"],
      ["WGSL", "@fragment"],
    ] as const) {
      await page.chooseFormat(format);
      assert.ok((await page.copyOutput()).includes(word), format);
    }
    await page.click("Use as source");
    await page.rows(page.output, "#version").waitFor();
    assert.deepEqual(await page.fileNames(), ["shader.frag.wgsl"]);
    assert.deepEqual(await page.problems(), []);
    await page.click("Undo");
    await page.word("glow").first().waitFor();
  });

  test("pasted WGSL has entry points and overrides, which a link keeps, and errors in their places", async () => {
    const page = await visit();
    await page.paste(WGSL);
    await page.page.getByRole("tab", { name: "shader.wgsl" }).waitFor();
    await page.click("GLSL", "tab");
    assert.equal(await page.chosen("Entry point"), "paint (fragment)");
    await page.rows(page.tree, "paint").first().waitFor();
    await page.click("Overrides");
    await page.page.getByRole("textbox", { name: "level: f32" }).fill("0.75");
    await page.press("Escape");
    assert.match(await page.copyOutput(), /0\.75/);
    await page.choose("Entry point", "idle (compute)");
    const link = await page.share();
    assert.match(await (await visit(link)).copyOutput(), /local_size_x = 8/);
    assert.match(execFileSync(COMMAND, ["compile", link], { encoding: "utf8" }), /local_size_x = 8/);

    await page.type("const broken = missing;");
    assert.match((await page.problems()).join(), /missing[^]*:5/);
  });

  test("a .spv opens as assembly with its lifted tree, and a damaged one says where", async () => {
    const binary = execFileSync(COMMAND, ["compile", "-", "--stage", "frag", "--to", "spirv"], {
      input: SHADER,
    });
    const page = await visit();
    await page.openFile("crash.spv", binary);
    assert.match(await page.source(), /OpCapability Shader/);
    await page.rows(page.tree, "glow").first().waitFor();
    await page.click("GLSL", "tab");
    assert.match(await page.copyOutput(), /float glow = x \* x \+ 0\.5;/);
    await page.openFile("cut.spv", binary.subarray(0, 102));
    await page.notices.getByText(/cut\.spv: at byte \d+/).waitFor();
    assert.deepEqual(await page.fileNames(), ["crash.spv"]);
  });

  test("two sets of options stand side by side, linked to the source, and travel in a link", async () => {
    const page = await visit();
    await page.paste(fragment("float twice = 2.0;\ncolor = vec4(x * twice);"));
    await page.click("GLSL", "tab");
    await page.click("Compare", "tab");
    const side = (of: Playground, name: string): Locator => of.panel.getByRole("region", { name });
    await page.rows(side(page, "This output"), "x * twice").waitFor();
    await page.rows(side(page, "The other"), "x * 2.0").waitFor();
    await page.word("color").last().hover();
    await side(page, "The other").locator(".rows .lit", { hasText: "color" }).waitFor();
    await page.choose("The other: format", "SPIR-V");
    const opened = await visit(await page.share());
    await opened.rows(side(opened, "The other"), "OpCapability").waitFor();
  });

  test("TGSI shows each instruction's pattern, and live ranges that lead to the source", async () => {
    const page = await visit();
    await page.paste(SHADER);
    await page.chooseFormat("TGSI");
    const mad = page.rows(page.output, "MAD").first();
    assert.match((await mad.locator(".pattern").getAttribute("data-text")) ?? "", /a \* b \+ c/);
    assert.ok(Number(await mad.locator(".pressure").getAttribute("data-text")) > 0);
    await mad.locator(".function").hover();
    await page.output.getByText("in one instruction").waitFor();
    await mad.locator(".live.born").first().hover();
    assert.match(await page.lit(page.editor), /x \* x \+ 0\.5/);

    await page.click("Reflection", "tab");
    await page.panel.getByRole("cell", { name: "GENERIC[0]" }).waitFor();
    await page.chooseStep("select-instructions");
    await page.passes.getByText("table of patterns").waitFor();
    assert.equal(await page.output.locator(".live").count(), 0);
    await page.chooseStep("find-live-ranges");
    await page.output.locator(".live").first().waitFor();
  });
});
