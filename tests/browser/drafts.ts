import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { newProfile, site, visit } from "./support/harness";
import { Playground } from "./support/Playground";
import { fragment } from "./support/shaders";

const MINE = fragment("color = vec4(x); // Mine.");
const OTHER = fragment("color = vec4(x); // Other.");

const BROKEN_STORAGE = {
  blocked: `Object.defineProperty(window, "localStorage", { get() { throw new DOMException("", "SecurityError"); } })`,
  full: `for (let size = 1 << 22, key = 0; size >= 1; )
    try { localStorage.setItem("filler" + key++, "x".repeat(size)); } catch { size >>= 1; }`,
};

describe("the draft", () => {
  test("survives a reload at once, with its options and step, and waits for the next visit", async () => {
    const page = await visit();
    await page.click("GLSL", "tab");
    await page.chooseStep("parse");
    await page.click("Step", "tab");
    await page.paste(MINE);
    await page.reload();
    assert.equal(await page.source(), MINE);
    await page.page.getByRole("tab", { name: "GLSL", exact: true, selected: true }).waitFor();
    await page.output.getByText("The shader after parse").waitFor();

    await page.page.close();
    assert.equal(await (await Playground.open(page.page.context(), site.url)).source(), MINE);
  });

  test("comes back after choosing an example or opening a file", async () => {
    const page = await visit();
    await page.paste(MINE);
    await page.openExample("Histogram");
    await page.click("Undo");
    await page.editor.getByText("// Mine.").waitFor();

    await page.drop([{ name: "other.frag", text: OTHER }]);
    await page.reload();
    assert.equal(await page.source(), OTHER);
    await page.click("File");
    await page.click(/^shader\.frag/);
    assert.equal(await page.source(), MINE);
  });

  test("of each of two tabs is kept", async () => {
    const first = await visit();
    await first.paste(MINE);
    await first.reload();
    const second = await Playground.open(first.page.context(), site.url);
    assert.equal(await second.source(), MINE);
    await second.paste(OTHER);
    await second.reload();
    await first.reload();
    assert.deepEqual([await first.source(), await second.source()], [MINE, OTHER]);

    await Promise.all([first.page.close(), second.page.close()]);
    const later = await Playground.open(first.page.context(), site.url);
    assert.equal(await later.source(), OTHER);
    await later.click("File");
    await later.click(/^shader\.frag/);
    assert.equal(await later.source(), MINE);
  });

  for (const [state, script] of Object.entries(BROKEN_STORAGE)) {
    test(`survives a reload and an example when storage is ${state}, and the page says what is at risk`, async () => {
      const profile = await newProfile();
      await profile.addInitScript(script);
      const page = await Playground.open(profile, site.url);
      await page.paste(MINE);
      await page.notices.getByText("storage is blocked or full").waitFor();
      await page.type("// Last.");
      await page.reload();
      assert.equal(await page.source(), `${MINE}// Last.`);

      await page.openExample("Histogram");
      await page.page.goBack();
      await page.editor.getByText("// Last.").waitFor();
    });
  }
});
