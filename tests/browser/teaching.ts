/** Every lesson and example, walked through as a reader would; and the page inside another. */

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import type { Locator } from "playwright-core";
import { readLesson } from "../../www/src/lessons/format";
import { newProfile, site, visit } from "./support/harness";
import type { Playground } from "./support/Playground";
import { canvas } from "./support/preview";
import { fragment } from "./support/shaders";
import { ROOT } from "./support/site";

function read(name: string): string {
  return readFileSync(path.join(ROOT, "public", name), "utf8");
}

const LESSONS = JSON.parse(read("lessons/index.json")) as { name: string; title: string }[];
const EXAMPLES = JSON.parse(read("examples/index.json")) as {
  title: string;
  files: string[];
  shows?: string[];
}[];

function lessonOf({ page }: Playground): Locator {
  return page.getByRole("complementary", { name: "Lesson" });
}

/** Guesses wrongly or at random, and then as the page corrects it. */
async function predict(lesson: Locator): Promise<void> {
  const [number, choices] = [lesson.getByRole("spinbutton"), lesson.locator("[aria-pressed]")];
  const isNumber = (await number.count()) > 0;
  const guess = async (text: string): Promise<void> => {
    if (!isNumber) return lesson.getByRole("button", { name: text, exact: true }).click();
    await number.fill(text);
    await number.press("Enter");
  };
  await guess(isNumber ? "99" : await choices.first().innerText());
  const said = await lesson.locator(".verdict", { hasText: /\w/ }).innerText();
  const correction = /gives (.*)\./.exec(said)?.[1];
  // Two right answers, or none, name no button.
  if (correction) await guess(correction);
  await lesson.getByText("Right.").waitFor();
}

describe("the lessons", () => {
  test("are all listed under their own titles, and each has something to predict and something to change", () => {
    const files = readdirSync(path.join(ROOT, "public/lessons")).filter((name) => name.endsWith(".md"));
    assert.deepEqual(LESSONS.map(({ name }) => `${name}.md`).sort(), files.sort());
    for (const { name, title } of LESSONS) {
      const lesson = readLesson(read(`lessons/${name}.md`));
      assert.equal(lesson.title, title);
      assert.deepEqual(
        new Set(lesson.parts.map(({ exercise }) => exercise?.kind)),
        new Set(["predict", "task"]),
      );
    }
  });

  test("show what their texts say, from the first to the last", async () => {
    const page = await visit(`${site.url}?lesson=${LESSONS[0]?.name ?? ""}`);
    const lesson = lessonOf(page);
    for (const { name } of LESSONS) {
      for (const { title, exercise } of readLesson(read(`lessons/${name}.md`)).parts) {
        await lesson.getByRole("heading", { name: title }).waitFor();
        await lesson.locator("[data-checked=true]").waitFor();
        assert.deepEqual(await lesson.locator(".outdated").allInnerTexts(), [], title);
        if (exercise?.kind === "predict") await predict(lesson);
        else {
          await lesson.getByText("Not yet.").waitFor();
          await page.click("Show me");
          await lesson.getByText("Done.").waitFor();
        }
        await page.settle();
        const step = exercise?.answered.view.step;
        if (step) assert.equal(await page.chosenStep(), step, title);
        assert.notEqual(await page.copyOutput(), "", title);
        await page.click(/^(Next|Next lesson|Finish)$/);
      }
    }
    await lesson.waitFor({ state: "detached" });
  });

  test("take the reader's own answer, keep it through a reload, and leave the draft alone", async () => {
    const page = await visit();
    await page.paste(fragment("color = vec4(x); // mine"));
    await page.click("Lessons");
    await page.click(/Preprocessing/);
    await page.click("Next");
    await page.paste((await page.source()).replace("x * x", "pow(x, 2.0)"));
    await lessonOf(page).getByText("Done.").waitFor();
    await page.reload();
    await lessonOf(page).getByText("Done.").waitFor();
    await page.click("File");
    await page.page.getByRole("dialog").getByText("shader.frag").click();
    await page.word("// mine").waitFor();
  });

  test("can be a teacher's own file, whose markup stays text and whose false claims show", async () => {
    const file = "```glsl a.frag\nvoid main() {}\n```\n\n```shows\noutput has OpPhi\n```";
    const text = `# Mine\n\n## One\n\n<img src=x> [a](javascript:b)\n\n${file}\n`;
    const page = await visit();
    await page.click("File");
    const chooser = page.page.waitForEvent("filechooser");
    await page.click(/^Open files/);
    await (await chooser).setFiles({ name: "mine.md", mimeType: "text/plain", buffer: Buffer.from(text) });
    await lessonOf(page).getByText("does not show: output has OpPhi").waitFor();
    await lessonOf(page).getByText("<img src=x>").waitFor();
    assert.equal(await lessonOf(page).locator("a, img").count(), 0);
    assert.throws(() => readLesson(text.replace("output", "outptu")), /cannot ask about `outptu`/);
  });
});

describe("the examples", () => {
  test("show what they are about, have only the problems that they mean to, and draw", async () => {
    const meant: Partial<Record<string, number>> = {
      "mistakes.frag": 4,
      "hardening.frag": 1,
      "undefined.frag": 1,
    };
    const page = await visit();
    for (const { title, files, shows = [] } of EXAMPLES) {
      await page.openExample(title);
      await page.click(/^Problems/, "tab");
      const problems = await page.problems();
      assert.deepEqual(await page.fileNames(), files);
      assert.equal(problems.length, meant[files.join()] ?? 0, `${title}: ${problems.join("\n")}`);
      if (files.includes("mistakes.frag")) continue;
      const output = await page.copyOutput();
      assert.ok(shows.length > 0, title);
      for (const text of shows) assert.ok(output.includes(text), `${title} does not show ${text}`);
      if (files.some((name) => /\.(comp|geom|tese)$|skinning/.test(name))) continue;
      await page.click("Preview", "tab");
      const shades = await canvas(page, "Interpreter").evaluate((drawn: HTMLCanvasElement) => {
        const pixels = drawn.getContext("2d")?.getImageData(0, 0, drawn.width, drawn.height).data;
        return new Set(new Uint32Array(pixels?.buffer ?? new ArrayBuffer(0))).size;
      });
      assert.ok(shades > 1, `${title} draws a flat picture`);
    }
  });
});

describe("the embedded page", () => {
  test("shows its link with no menus, and stores nothing", async () => {
    const page = await visit();
    await page.paste(fragment("color = vec4(x); // figure"));
    await page.click("Share");
    const field = page.page.getByRole("textbox", { name: "Embed" });
    await page.page.waitForFunction(
      (input) => (input as HTMLInputElement).value,
      await field.elementHandle(),
    );
    const course = await (await newProfile()).newPage();
    const body = `<link rel="icon" href="icon.svg">${await field.inputValue()}`;
    await course.route("**/course.html", (route) => route.fulfill({ contentType: "text/html", body }));
    await course.goto(`${site.url}course.html`);
    const frame = course.frameLocator("iframe");
    await frame.getByText("// figure").click();
    await course.keyboard.type(" edited");
    await frame.getByRole("button", { name: "Open in a tab" }).waitFor();
    assert.equal(await frame.getByRole("button", { name: "Examples" }).count(), 0);
    await frame.locator("body").evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
    assert.equal(await course.evaluate(() => localStorage.length), 0);
  });
});
