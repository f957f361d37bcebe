import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { visit } from "./support/harness";
import type { Playground } from "./support/Playground";
import { fragment } from "./support/shaders";

const LIBRARY =
  "#define TWICE(v) (2.0 * (v))\n// A point of light.\nstruct Lamp { vec3 position; float power; };\n";
const MAIN = fragment(
  "/* 🙂 */ color = vec4(TWICE(1.5) * lamp.power + mod(x, 2.0));",
  '#include "lamp.glsl"\nuniform Lamp lamp;',
);

async function open(): Promise<Playground> {
  const page = await visit();
  await page.drop([
    { name: "a.frag", text: MAIN },
    { name: "lamp.glsl", text: LIBRARY },
  ]);
  await page.startHelp();
  return page;
}

describe("the editor's help", () => {
  test("tells of what is under the mouse or the caret, and leads to its definition in another file", async () => {
    const page = await open();
    const card = await page.hoverCard("TWICE");
    await card.getByText("Constant: 3.0").waitFor();
    assert.match(await card.innerText(), /#define TWICE.*becomes\s+\(2\.0 \* \(1\.5\)\)/s);

    await page.word("mod").click();
    await page.page.mouse.move(0, 0);
    await page.press("ControlOrMeta+i");
    await card.getByText("6 other overloads").waitFor();
    assert.match(await card.innerText(), /^float mod\(float, float\).*floor.*highp/s);
    await page.press("F12");
    await page.notices.getByText("no definition").waitFor();

    await page.word("power").click({ modifiers: ["ControlOrMeta"] });
    await page.page.getByRole("tab", { name: "lamp.glsl", selected: true }).waitFor();
    await page.press("_");
    assert.match(await page.source(), /float _power;/);
  });

  test("completes names and members in text that has errors, and mends it from the keyboard", async () => {
    const page = await open();
    const accept = async (label: string, key: string): Promise<void> => {
      await page.page
        .locator(".cm-tooltip-autocomplete [aria-selected] .cm-completionLabel")
        .getByText(label, { exact: true })
        .waitFor();
      // The list ignores keys at first, as they were meant for the text.
      await page.page.waitForTimeout(100);
      await page.press(key);
    };
    await page.type("float f(float radius) { return rad");
    await accept("radius", "Tab");
    await page.page.keyboard.type(" + lamp.pow");
    await accept("power", "Enter");
    await page.page.keyboard.type(" * 2;");
    await page.settle();
    assert.equal((await page.problems()).length, 1);
    await page.press("ControlOrMeta+.");
    assert.match(await page.source(), /return radius \+ lamp\.power \* 2\.0;}$/);
  });

  test("leaves a line's end to Enter when the word is already whole", async () => {
    const page = await open();
    await page.type("#ifdef TWICE");
    await page.page.locator(".cm-tooltip-autocomplete").waitFor();
    await page.page.waitForTimeout(100);
    await page.press("Enter");
    await page.page.keyboard.type("#else");
    await page.press("Enter");
    await page.page.keyboard.type("// Left out.");
    await page.press("Enter");
    await page.page.keyboard.type("#endif");
    await page.settle();
    assert.match(await page.source(), /#ifdef TWICE\n#else\n\/\/ Left out\.\n#endif$/);
    assert.equal((await page.editor.locator(".inactive").allTextContents()).join(""), "// Left out.");
  });
});
