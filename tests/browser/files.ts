import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { describe, test } from "node:test";
import { visit } from "./support/harness";
import type { Playground } from "./support/Playground";
import { fragment } from "./support/shaders";

const VERTEX = "#version 300 es\nout float x;\nvoid main() { x = 1.0; gl_Position = vec4(0); }\n";

async function rename(page: Playground, name: string): Promise<void> {
  await page.click("Rename this file");
  await page.page.getByLabel("File name").fill(name);
  await page.press("Enter");
}

async function download(page: Playground, name: string): Promise<Buffer> {
  await page.click("Download");
  const started = page.page.waitForEvent("download");
  await page.page.getByRole("dialog").getByText(name, { exact: true }).click();
  const file = await started;
  assert.equal(file.suggestedFilename(), name);
  return readFile(await file.path());
}

describe("files", () => {
  test("dropped together are linked, whatever their line ends", async () => {
    const page = await visit();
    await page.drop([
      { name: "a.vert", text: VERTEX.replace("out float x", "out vec2 x").replace("1.0", "vec2(1)") },
      { name: "a.frag", text: `\uFEFF${fragment("color = vec4(sqrt(x));").replaceAll("\n", "\r\n")}` },
    ]);
    assert.deepEqual(await page.fileNames(), ["a.vert", "a.frag"]);
    assert.match((await page.problems()).join(), /\bx\b/);
    await page.paste(VERTEX);
    assert.deepEqual(await page.problems(), []);

    await page.click("a.frag", "tab");
    await page.rows(page.output, "Sqrt").hover();
    assert.equal(await page.lit(page.editor), "sqrt(x)");
  });

  test("can be chosen, and one that is not text changes nothing", async () => {
    const page = await visit();
    await page.openFile("chosen.vert", Buffer.from(VERTEX));
    await page.rows(page.output, "OpEntryPoint Vertex").waitFor();

    await page.drop([{ name: "program.exe", text: "MZ\0\0" }]);
    await page.notices.getByText("program.exe is neither text nor SPIR-V").waitFor();
    assert.equal(await page.source(), VERTEX);
  });

  test("in UTF-16 with a byte-order mark open as they do on the command line", async () => {
    const page = await visit();
    const text = `${VERTEX}// größe 🙂`;
    const little = Buffer.from(`\uFEFF${text}`, "utf16le");
    for (const [name, buffer] of [
      ["little.vert", little],
      ["big.vert", Buffer.from(little).swap16()],
    ] as const) {
      await page.openFile(name, buffer);
      assert.deepEqual([await page.source(), await page.problems()], [text, []]);
    }
  });

  test("can be added, renamed, removed and brought back, each with its own undo", async () => {
    const page = await visit();
    await page.paste(fragment("color = tint;", '#include "tint.glsl"'));
    await page.type("// Undo me.");
    await page.click("Add a file");
    await page.click("File to include");
    await page.paste("uniform vec4 tint;");
    assert.match((await page.problems()).join(), /tint\.glsl/);
    await rename(page, "tint.glsl");
    assert.deepEqual(await page.problems(), []);

    await page.click("Remove this file");
    assert.deepEqual(await page.fileNames(), ["shader.frag"]);
    await page.editor.focus();
    await page.press("ControlOrMeta+z");
    assert.doesNotMatch(await page.source(), /Undo me\./);
    await page.click("Undo");
    assert.equal(await page.source(), "uniform vec4 tint;");

    await rename(page, "shader.frag");
    assert.deepEqual(await page.fileNames(), ["shader.frag", "shader-2.frag"]);
  });

  test("the output downloads as a binary and as text", async () => {
    const page = await visit();
    const binary = await download(page, "lamp.frag.spv");
    assert.equal(binary.readUInt32LE(0), 0x07230203);
    assert.ok(binary.includes("halfway"));
    assert.equal(String(await download(page, "lamp.frag.spvasm")), await page.copyOutput());
  });

  test("markup in names, comments, notes and messages stays text, here and through a link", async () => {
    const markup = "<img src=x onerror=alert(1)><b>bold";
    const sender = await visit();
    await sender.drop([{ name: `${markup}.frag`, text: fragment(`// ${markup}\ncolor = vec4(x);`) }]);
    await sender.click("GLSL", "tab");
    await sender.rows(sender.output, markup).waitFor();
    await sender.paste(`// ${markup}\nconst int known = 1;\nconst int other = known;\n`);
    assert.ok((await (await sender.hoverCard("known")).innerText()).includes(markup));
    await sender.setNote(markup);
    await sender.type(`#error \`${markup}\` ${markup}`);

    for (const page of [sender, await visit(await sender.share())]) {
      assert.deepEqual(await page.fileNames(), [`${markup}.frag`]);
      assert.ok((await page.problems()).join().includes(markup));
      await page.page.getByRole("complementary", { name: "Note" }).getByText(markup).waitFor();
      await page.editor.focus();
      await page.press("F8");
      await page.page.locator(".cm-tooltip", { hasText: markup }).waitFor();
      assert.equal(await page.page.locator("b, img[onerror]").count(), 0);
    }
    const policy = await sender.page
      .locator("meta[http-equiv=Content-Security-Policy]")
      .getAttribute("content");
    assert.match(policy ?? "", /default-src 'none'/);
    assert.doesNotMatch(policy ?? "", /'unsafe-/);
  });
});
