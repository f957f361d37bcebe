import assert from "node:assert/strict";
import { describe, test } from "node:test";
import axe from "axe-core";
import { site, visit } from "./support/harness";
import { fill, openTool, outcome } from "./support/hunt";
import type { Playground } from "./support/Playground";
import { canvas } from "./support/preview";
import { fragment } from "./support/shaders";

const WIDE = { width: 1440, height: 900 };
const PHONE = { width: 360, height: 740 };
const SHADER = fragment(
  "// A comment.\n#if 0\nleft out\n#endif\nfor (int i = 0; i < 2 + 1; i++) color += gain * x;",
  "uniform float gain;",
);

/** Checks the page, or only what `selector` finds, and names each violation with `state`. */
async function violations({ page }: Playground, state: string, selector = "html"): Promise<string[]> {
  const { violations } = await page.evaluate<axe.AxeResults>(
    `axe.run(${JSON.stringify(selector)}, { resultTypes: ["violations"] })`,
  );
  return violations.flatMap(({ id, nodes }) =>
    nodes
      .slice(0, 3)
      .map(
        ({ html, failureSummary = "" }) =>
          `${state}: ${id}: ${html.slice(0, 150)}: ${failureSummary.split("\n")[1] ?? ""}`,
      ),
  );
}

describe("axe finds nothing", () => {
  for (const colorScheme of ["light", "dark"] as const) {
    for (const viewport of [WIDE, PHONE]) {
      test(`in the ${colorScheme} theme, ${viewport.width} pixels wide`, async () => {
        const page = await visit(site.url, { colorScheme, viewport, reducedMotion: "reduce" });
        await page.page.evaluate(axe.source);
        const found: string[] = [];
        const look = async (state: string, selector?: string): Promise<void> => {
          found.push(...(await violations(page, state, selector)));
        };
        const turnTo = async (pane: string | RegExp): Promise<void> => {
          if (viewport === PHONE)
            await page.page.getByRole("navigation").getByRole("tab", { name: pane }).click();
        };

        await page.paste(SHADER);
        await page.startHelp();
        await page.editor.getByText("gain").last().click();
        await page.press("ControlOrMeta+i");
        await page.page.locator(".hover").waitFor();
        await look("the source");
        await page.press("Control+Space");
        await page.page.locator(".cm-tooltip-autocomplete").waitFor();
        await look("the suggestions", ".editor");
        for (const menu of [
          "Examples",
          "Lessons",
          "File",
          "Options",
          "Report a bug",
          "Share",
          "Add a file",
        ]) {
          await page.click(menu);
          if (menu === "Report a bug") await page.notices.getByText("Copied the report").waitFor();
          if (menu === "Share") await page.page.getByRole("textbox", { name: "Note" }).fill("Look.");
          await look(menu, ":popover-open");
          await page.press("Escape");
        }
        await turnTo("Passes");
        await page.chooseStep("fold-constants");
        await page.click("Find in Passes");
        await page.passes.getByRole("textbox").fill("fold");
        await look("a pass");
        for (const pane of viewport === PHONE ? ["Output", "AST"] : []) {
          await turnTo(pane);
          await look(pane, ".pane[data-front=true]");
        }
        await page.click("Flow", "tab");
        await page.page.locator(".block").first().waitFor();
        await look("the flow", ".pane-tree");

        await turnTo(/^Problems/);
        for (const tab of ["Compare", "Instruction count", "Reflection", "Preview"]) {
          await page.panel.getByRole("tab", { name: tab }).click();
          await page.settle();
          if (tab === "Compare") await page.rows(page.panel).last().waitFor();
          if (tab === "Preview") await canvas(page, "Interpreter").waitFor({ state: "attached" });
          await look(tab, ".pane-panel");
        }
        for (const tool of ["Campaign", "Generate", "Reduce", "Mutate"]) {
          await openTool(page, tool);
          if (tool === "Campaign") {
            await page.panel.locator("summary").click();
            await fill(page, { Size: 1, "Seed after the last": 1 });
            await page.click("Start");
            await outcome(page, /^1 program tried/);
          }
          await look(tool, ".pane-panel");
        }
        await page.panel.getByRole("tab", { name: /^Problems/ }).click();
        await turnTo("Source");
        await page.type("float late = gian;");
        await turnTo(/^Problems/);
        await look("an error");
        await page.click("Lessons");
        await page.click(/register allocation/);
        await page.click("Next");
        await page.page.getByText("Not yet.").waitFor();
        await turnTo("Output");
        await look("a lesson, and TGSI");
        assert.equal(found.join("\n"), "");
      });
    }
  }
});

describe("the keyboard", () => {
  test("reaches every control with Tab and the arrows of its group, and is trapped nowhere", async () => {
    const page = await visit();
    // The check's line can be focused only once the check is done.
    await page.passes.locator(".check-summary:enabled").waitFor();
    await page.page.evaluate(() =>
      addEventListener("focusin", ({ target }) => (target as Element).setAttribute("data-seen", "")),
    );
    for (let presses = 0; presses < 100; presses++) {
      if (await page.page.locator(".cm-focused").count()) await page.page.keyboard.press("Escape");
      await page.page.keyboard.press("Tab");
      if (
        await page.panel
          .getByRole("button", { name: /^Find in/ })
          .and(page.page.locator(":focus"))
          .count()
      )
        break;
    }
    const inGroups = "[role=tab][aria-selected=false], .step:not(:has([aria-current])) *, .cm-editor *";
    const controls = `:is(button, select, input, [tabindex], .editor):not(:disabled, ${inGroups}):visible`;
    const missed = page.page.locator(`${controls}:not([data-seen])`);
    assert.deepEqual(await missed.evaluateAll((elements) => elements.map(({ outerHTML }) => outerHTML)), []);
  });
});
