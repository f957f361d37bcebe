import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { describe, test } from "node:test";
import { visit } from "./support/harness";
import type { Playground } from "./support/Playground";
import { fragment } from "./support/shaders";
import { COMMAND } from "./support/site";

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

  test("as people save them give the command line's output for the clean one", async () => {
    const clean = fragment(
      "/* größe */ color = vec4(x * float(__LINE__)); // é\n#define A \\\n 2.0\ncolor *= A;",
    );
    const little = Buffer.from(`\uFEFF${clean}`, "utf16le");
    const saved = {
      "mark.frag": Buffer.from(`\uFEFF${clean}`),
      "little.frag": little,
      "big.frag": Buffer.from(little).swap16(),
      "crlf.frag": Buffer.from(clean.replaceAll("\n", "\r\n")),
      "cr.frag": Buffer.from(clean.replaceAll("\n", "\r")),
      "latin.frag": Buffer.from(clean, "latin1"),
      "zero.frag": Buffer.from(clean.replace("größe", "\0")),
      "unended.frag": Buffer.from(clean.trimEnd()),
    };
    const compile = (stage: string): string =>
      execFileSync(COMMAND, ["compile", "-", "--stage", stage, "--to", "spirv-asm"], {
        input: clean,
        encoding: "utf8",
      });
    const [page, expected] = [await visit(), compile("frag")];
    for (const [name, text] of Object.entries(saved)) {
      await page.drop([{ name, text }]);
      assert.deepEqual([await page.problems(), await page.copyOutput()], [[], expected], name);
    }
    await page.openFile("chosen.frag", little);
    assert.equal(await page.source(), clean);

    // The text alone would be taken for a fragment shader.
    await page.drop([{ name: "LOUD.VERT", text: clean }]);
    assert.equal(await page.copyOutput(), compile("vert"));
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
    await page.chooseFormat("AST as JSON");
    assert.match(String(await download(page, "lamp.frag.ast.json")), /^\s*[[{]/);
  });
});
