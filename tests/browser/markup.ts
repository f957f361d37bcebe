/** Whatever a shader, a file's name or a link says is only ever text. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { describe, test } from "node:test";
import type { Locator } from "playwright-core";
import { site, visit } from "./support/harness";
import { Playground } from "./support/Playground";
import { fragment } from "./support/shaders";
import { COMMAND } from "./support/site";

const MARKUP = "<img src=x onerror=alert(1)><b>bold";

/** Waits until `place` has the markup as text, and then finds none of it as elements anywhere. */
async function assertIsText(place: Locator): Promise<void> {
  await place.filter({ hasText: MARKUP }).first().waitFor();
  assert.equal(await place.page().locator("b, img[onerror]").count(), 0);
}

describe("markup", () => {
  test("in file names, comments, notes and messages stays text, here and through a link", async () => {
    const sender = await visit();
    await sender.drop([{ name: `${MARKUP}.frag`, text: fragment(`// ${MARKUP}\ncolor = vec4(x);`) }]);
    await assertIsText(sender.notices);
    await assertIsText(sender.panel.locator(".command"));
    await sender.click("GLSL", "tab");
    await assertIsText(sender.rows(sender.output));
    await sender.paste(`// ${MARKUP}\nconst int known = 1;\nconst int other = known;\n`);
    await assertIsText(await sender.hoverCard("known"));
    await sender.setNote(MARKUP);
    await sender.type(`#error \`${MARKUP}\` ${MARKUP}`);

    for (const page of [sender, await visit(await sender.share())]) {
      assert.deepEqual(await page.fileNames(), [`${MARKUP}.frag`]);
      await assertIsText(page.panel.locator(".problem code"));
      await assertIsText(page.panel.locator(".problem .place"));
      await assertIsText(page.page.getByRole("complementary", { name: "Note" }));
      await page.editor.focus();
      await page.press("F8");
      await assertIsText(page.page.locator(".cm-tooltip"));
    }
    await sender.openExample("Histogram");
    await sender.click("File");
    await assertIsText(sender.page.getByRole("dialog"));
  });

  test("in the names of a SPIR-V module stays text", async () => {
    const assembly = execFileSync(COMMAND, ["compile", "-", "--stage", "frag", "--to", "spirv-asm"], {
      input: fragment("color = vec4(gain);", "uniform float gain;"),
      encoding: "utf8",
    });
    const page = await visit();
    await page.drop([{ name: "a.spvasm", text: assembly.replace(/"(main|gain|color)"/g, `"${MARKUP}"`) }]);
    await assertIsText(page.rows(page.output));
    await assertIsText(page.page.getByRole("combobox", { name: "Entry point" }));
    await page.click("Preview", "tab");
    await assertIsText(page.panel.getByRole("region", { name: "Inputs" }));
  });

  test("that did get into the page could run nothing, and load nothing", async () => {
    // The usual profiles fail a test on any breach of the policy.
    const profile = await site.browser.newContext({ serviceWorkers: "block" });
    const { page } = await Playground.open(profile, site.url);
    const breaches = await page.evaluate(async () => {
      const seen = new Set<string>();
      addEventListener("securitypolicyviolation", (event) => seen.add(event.effectiveDirective));
      const markup = `<script>document.title = "ran"</script><style>* { color: red }</style>
        <img src="icon.svg" onload="document.title = 'ran'"><iframe src="icon.svg"></iframe><object data="icon.svg">`;
      document.body.append(document.createRange().createContextualFragment(markup));
      for (let turn = 0; seen.size < 5 && turn < 100; turn++)
        await new Promise((resolve) => setTimeout(resolve, 50));
      return [...seen].sort();
    });
    assert.deepEqual(breaches, [
      "frame-src",
      "object-src",
      "script-src-attr",
      "script-src-elem",
      "style-src-elem",
    ]);
    assert.equal(await page.title(), "shaderlens");
    await profile.close();
  });
});
