import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { site, visit } from "./support/harness";
import { Playground } from "./support/Playground";
import { fragment, linkEnding } from "./support/shaders";
import { COMMAND, ROOT } from "./support/site";

const SHADER = fragment("color = vec4(x);");
const PROGRAM = { files: [{ name: "sent.frag", text: SHADER }], options: { to: "spirv" } };

function shaderlens(...parameters: string[]): string {
  return execFileSync(COMMAND, parameters, { cwd: path.join(ROOT, "public/examples"), encoding: "utf8" });
}

function linkTo(state: object): string {
  return site.url + linkEnding(state);
}

describe("a link", () => {
  test("shows a fresh profile the same files, options, step and selection", async () => {
    const sender = await visit();
    await sender.openExample("Water");
    await sender.click("water.frag", "tab");
    await sender.type("// Sent.");
    await sender.choose("Vulkan target", "Vulkan 1.1");
    await sender.chooseStep("gather-uniforms");
    await sender.word("normalize").click();
    const link = await sender.share();

    const reader = await visit(link);
    assert.deepEqual(await reader.fileNames(), await sender.fileNames());
    assert.equal(await reader.source(), await sender.source());
    assert.equal(await reader.chosen("Vulkan target"), "Vulkan 1.1");
    assert.equal(await reader.chosenStep(), "gather-uniforms");
    assert.equal(await reader.lit(reader.editor), "normalize(surface - eye)");
    assert.match(await reader.lit(reader.tree), /normalize/);
    assert.equal(await reader.notices.innerText(), "");
    assert.equal(await reader.copyOutput(), await sender.copyOutput());
  });

  test("from the command line opens, and the page's compiles there, to the same output", async () => {
    const options = ["--to", "glsl", "--glsl-version", "330", "-D", "TAPS=5"];
    const page = await visit(shaderlens("share", "macros.frag", ...options, "--base-url", site.url).trim());
    assert.equal(await page.notices.innerText(), "");
    assert.equal(await page.copyOutput(), shaderlens("compile", "macros.frag", ...options));

    await page.click("SPIR-V", "tab");
    assert.equal(shaderlens("compile", await page.share(), "--to", "spirv-asm"), await page.copyOutput());
  });

  test("leaves the visitor's draft alone, even when it is edited", async () => {
    const mine = fragment("color = vec4(x); // Mine.");
    const page = await visit();
    await page.paste(mine);
    await page.page.goto(linkTo({ program: PROGRAM }));
    await page.page.getByRole("tab", { name: "sent.frag" }).waitFor();
    await page.type("// Edited.");
    await page.page.waitForURL(site.url);
    await page.reload();
    assert.equal(await page.source(), `${SHADER}// Edited.`);
    assert.equal(await (await Playground.open(page.page.context(), site.url)).source(), mine);
  });

  test("says when today's output is not the one that it was made with", async () => {
    const page = await visit(linkTo({ program: PROGRAM, compiler: "0.0.1", hash: "0123456789abcdef" }));
    await page.notices.getByText(/output differs.*0\.0\.1/).waitFor();
    assert.equal(await page.source(), SHADER);
  });

  test("that is too long says so, and as a file opens here and on the command line, with its note", async () => {
    const sender = await visit();
    await sender.setNote("Look at\nthe end.");
    const tooLong = sender.page.getByRole("alert").getByText("too long");
    await sender.click("Share");
    await sender.page.getByText(/in [\d,]+ characters/).waitFor();
    assert.equal(await tooLong.count(), 0);
    await sender.press("Escape");

    await sender.paste(`${SHADER}/*\n${randomBytes(7_000).toString("hex").replace(/.{70}/g, "$&\n")}*/`);
    await sender.click("Share");
    await tooLong.waitFor();
    const started = sender.page.waitForEvent("download");
    await sender.click("Download the link");
    const file = await started;
    await sender.press("Escape");

    const reader = await visit();
    await reader.openFile(file.suggestedFilename(), readFileSync(await file.path()));
    await reader.page.getByText("Note in this link").waitFor();
    assert.equal(await reader.page.locator(".link-note p").innerText(), "Look at\nthe end.");
    assert.equal(await reader.copyOutput(), await sender.copyOutput());
    assert.equal(shaderlens("compile", await file.path(), "--to", "spirv-asm"), await reader.copyOutput());

    await reader.openFile("cut.txt", readFileSync(await file.path()).subarray(0, 4_000));
    await reader.notices.getByText(/cut\.txt cannot be opened.*cut short/).waitFor();
  });

  test("that was cut short says so, and the page still opens", async () => {
    const page = await visit(linkTo({ program: PROGRAM }).slice(0, -20));
    await page.notices.getByText(/cannot be opened.*cut short/).waitFor();
    assert.deepEqual(await page.fileNames(), ["lamp.frag"]);
  });

  test("with a senseless view or options still gives its source", async () => {
    const view = {
      file: 9,
      step: "constructor",
      output: "x",
      panel: "x",
      selection: { file: 0, from: 5, to: 1e6 },
    };
    const page = await visit(linkTo({ program: PROGRAM, view }));
    await page.rows(page.output, "OpEntryPoint").waitFor();

    const newer = await visit(
      linkTo({ program: { ...PROGRAM, options: { to: "spirv", passes: ["unheard-of"] } } }),
    );
    assert.match((await newer.problems()).join(), /no pass unheard-of/);
    assert.equal(await newer.source(), SHADER);
    await newer.click("Reset");
    await newer.rows(newer.output, "OpEntryPoint").waitFor();
  });
});
