import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { describe, test } from "node:test";
import { newProfile, site, visit } from "./support/harness";
import { clipboard, fill, openTool, outcome } from "./support/hunt";
import { Playground } from "./support/Playground";
import { fragment } from "./support/shaders";
import { COMMAND } from "./support/site";

const SHADER = fragment("float secret = x * 2.0;\ncolor = vec4(sin(secret), cos(x), 0.0, 1.0);");

/** The text of the file in the editor, also where it is out of view. */
async function wholeSource(page: Playground): Promise<string> {
  await page.editor.focus();
  await page.press("ControlOrMeta+a", "ControlOrMeta+c");
  return clipboard(page);
}

async function reduceBy(page: Playground, test: string, text: string, button = "Reduce"): Promise<void> {
  await openTool(page, "Reduce");
  await page.choose("Test", test);
  await page.panel.getByRole("textbox", { name: "Text" }).fill(text);
  await page.click(button);
  await page.notices.getByText("Opened the reduced program").waitFor();
  await page.settle();
}

describe("a bug report", () => {
  test("goes from a wrong result to a reduced shader, whose link shows the same fault", async () => {
    const page = await visit();
    await page.openExample("A pass that is wrong");
    const original = await page.source();
    await page.click("Report a bug");
    await page.notices.getByText("Copied the report").waitFor();
    assert.ok((await clipboard(page)).includes(original));

    await page.click("Strip names and comments", "checkbox");
    await page.click("Reduce it for the report");
    await page.page.getByText(/^Reduced 22 lines to .* because nothing more can be removed/).waitFor();
    const text = page.page.getByRole("textbox", { name: "The report" });
    await page.click("Copy the report");
    const report = await clipboard(page);
    assert.equal(report, await text.inputValue());
    assert.doesNotMatch(report, /glow|on purpose/);
    for (const part of [
      /First pass at fault: `evaluate-both-sides`/,
      /shaderlens: `\d/,
      /GPU: `.*SwiftShader/,
      /shaderlens compile wrong-pass.frag --to glsl --passes evaluate-both-sides/,
    ])
      assert.match(report, part);
    const shader = /```glsl\n([^`]*)\n```/.exec(report)?.[1] ?? "";
    assert.ok(shader.includes("&&") && shader.split("\n").length <= 15, shader);
    assert.equal(await page.source(), original);

    const reader = await visit(/\(<(.*)>\)/.exec(report)?.[1]);
    await reader.passes.getByText("1 pass changed the results").waitFor();
    assert.equal((await reader.source()).trim(), shader);
    assert.equal(await reader.chosenStep(), "evaluate-both-sides");
  });
});

describe("the reducer", () => {
  test("opens its result as a draft that Undo leaves, and says when a test does not hold", async () => {
    const page = await visit();
    await page.paste(SHADER);
    await reduceBy(page, "The output contains this", "Sin");
    const reduced = await page.source();
    assert.ok(reduced.includes("sin(") && !reduced.includes("cos("), reduced);
    await page.click("Undo");
    await page.word("cos").waitFor();
    assert.equal(await page.source(), SHADER);

    await page.choose("Test", "This browser’s GPU disagrees with the interpreter");
    await page.click("Reduce on the GPU");
    await outcome(page, /^Nothing was reduced: the GPU draws what the interpreter does/);

    await page.paste(SHADER.replace("cos(x)", "cos(y)"));
    await page.choose("Test", "This error appears");
    await page.click("Reduce");
    await page.word("secret").first().waitFor({ state: "detached" });
    await page.settle();
    assert.match(await page.source(), /\by\b/);
  });
});

describe("a campaign", () => {
  test("finds a faulty pass, stops, and keeps its findings and its place over a reload", async () => {
    const page = await visit();
    await page.paste(SHADER);
    await page.click("Run evaluate-both-sides", "checkbox");
    await openTool(page, "Campaign");
    await fill(page, { Size: 8, "Seed after the last": 100_000 });
    await page.click("Start");
    const group = page.panel.getByRole("group", { name: "wrong result after evaluate-both-sides" });
    const finding = group.getByText(/^Seed \d+, \d+ lines$/).first();
    await finding.waitFor();
    await page.click("Stop");
    await page.panel.getByRole("button", { name: "Resume" }).waitFor();
    const place = await outcome(page, /of 100,000 programs tried/);

    await page.reload();
    assert.equal(await outcome(page, /of 100,000 programs tried/), place);
    await finding.click();
    await page.passes.getByText("1 pass changed the results").waitFor();
    assert.equal(await page.chosenStep(), "evaluate-both-sides");
    assert.ok((await page.source()).split("\n").length <= 20);
    await page.click("Undo");
    await page.word("secret").first().waitFor();

    await page.click("Resume");
    await page.panel.getByText(place).waitFor({ state: "detached" });
  });

  test("finds that this browser's GPU draws pairs as the interpreter does", async () => {
    const page = await visit();
    await openTool(page, "Campaign");
    await page.choose("Against", "This browser’s GPU");
    await page.choose("Kind of program", "Vertex and fragment");
    await fill(page, { Size: 6, "Seed after the last": 4 });
    await page.click("Start");
    assert.equal(await outcome(page, /^4 programs tried/), "4 programs tried, nothing found");
  });

  test("makes findings of a GPU that draws wrongly, and of a trap", async () => {
    const profile = await newProfile();
    // In the hunting workers, every picture is inverted, and the hunt for seed 1 traps.
    const sabotage = `
      const { readPixels } = WebGL2RenderingContext.prototype;
      WebGL2RenderingContext.prototype.readPixels = function (...given) {
        readPixels.apply(this, given);
        given[6].forEach((value, at, all) => (all[at] = 255 - value));
      };
      addEventListener("message", (event) => {
        if (event.data.method !== "startHunt" || event.data.parameters[1] !== 1) return;
        event.stopImmediatePropagation();
        postMessage({ outcome: "trapped", message: "RuntimeError: unreachable" });
      });`;
    await profile.route("**/worker-*.js", async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: `{${sabotage}}${await response.text()}` });
    });
    const page = await Playground.open(profile, site.url);
    await openTool(page, "Campaign");
    await page.choose("Against", "This browser’s GPU");
    await page.choose("Kind of program", "Fragment shader");
    await fill(page, { Size: 2, "Seed after the last": 2 });
    await page.click("Start");
    await outcome(page, /^2 programs tried, 2 found/);
    await page.panel
      .getByRole("group", { name: /^crash/ })
      .getByText(/^Seed 1, /)
      .waitFor();
    await page.panel
      .getByRole("group", { name: /^wrong result with/ })
      .getByText(/but the GPU drew/)
      .waitFor();
  });
});

describe("the generator", () => {
  test("gives the program that the command line does", async () => {
    const page = await visit();
    await openTool(page, "Generate");
    await page.choose("Kind of program", "Compute shader");
    await page.panel.locator("summary").click();
    await page.click("loops", "checkbox");
    await fill(page, { Size: 30, Seed: 5_000_000_007 });
    await page.click("Generate a shader");
    await page.notices.getByText("Opened the shader of seed 5000000007").waitFor();
    const flags = ["--seed", "5000000007", "--kind", "compute", "--size", "30", "--without", "loops"];
    assert.equal(
      await wholeSource(page),
      execFileSync(COMMAND, ["gen", ...flags], { encoding: "utf8", stdio: "pipe" }),
    );
  });
});

describe("a recipe", () => {
  test("shows as steps, survives a link and an edit, shrinks, and can be dropped", async () => {
    const sender = await visit();
    await sender.paste(SHADER);
    const plain = await sender.copyOutput();
    await openTool(sender, "Mutate");
    await fill(sender, { Steps: 20 });
    await sender.click("Mutate");
    await outcome(sender, "20 mutations");
    await sender.click("Show the first");
    await sender.passes.getByText(/^A mutation keeps the shader's results/).waitFor();
    await sender.output.getByText(`What ${await sender.chosenStep()} changed`).waitFor();
    await sender.click("Result", "tab");
    const variant = await sender.copyOutput();

    const page = await visit(await sender.share());
    assert.equal(await page.copyOutput(), variant);
    await openTool(page, "Mutate");
    await page.paste(SHADER.replace("2.0", "3.0"));
    await outcome(page, /^The mutations are set aside/);
    assert.equal(await page.panel.locator(".badge.error").count(), 0);
    await page.editor.focus();
    await page.press("ControlOrMeta+z");
    await outcome(page, "20 mutations");

    const added = variant.match(/\bOp\w+/g)?.findLast((name) => !plain.includes(name)) ?? "";
    await reduceBy(page, "The output contains this", added, "Shrink the recipe");
    await outcome(page, /^Reduced 20 mutations to \d mutations? /);
    assert.ok((await page.copyOutput()).includes(added));
    await openTool(page, "Mutate");
    await page.click("Drop the mutations");
    assert.equal(await page.copyOutput(), plain);
  });
});
