/** What the limits allow works on a worker's small stack, in each of the three modules. What they do not is refused. */

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { newProfile, site, visit } from "./support/harness";
import { Playground } from "./support/Playground";
import { fragment, repeat } from "./support/shaders";

const NESTING = 256;
/** In the quick build, naga's frames for statements are too large for that. `cargo xtask test --release` sets this. */
const STATEMENTS_IN_NAGA = process.env.PUBLISHED_WASM === "true" ? NESTING - 3 : 50;

/** Opens the page with only its first module. The full one arrives once `release` is called. */
async function visitWithCore(): Promise<{ page: Playground; release: () => void }> {
  const profile = await newProfile();
  let release = (): void => undefined;
  const released = new Promise<void>((resolve) => (release = resolve));
  await profile.route(/shaderlens_full_bg/, (route) => released.then(() => route.continue()));
  return { page: await Playground.open(profile, site.url), release };
}

function nest(depth: number, open: string, middle: string, close = ""): string {
  return open.repeat(depth) + middle + close.repeat(depth);
}

/** Each kind of nesting. What branches goes `branches` levels deep, and the rest `depth`. */
function nested(depth: number, branches = depth): string {
  const statements = [
    `r = ${nest(depth, "(x * ", "r", ")")};`,
    `r = ${nest(depth, "sin(", "r", ")")};`,
    `r = ${nest(branches, "x > r ? r++ : ", "r")};`,
    `n = ${nest(depth, "same[", "n", "]")};`,
    `r = ${nest(depth, "SAME(", "r", ")")};`,
    nest(depth, "{", "r++;", "}"),
    nest(branches, "if (x > r) ", "r++;"),
    nest(branches, "while (x > r) ", "r++;"),
  ];
  const body = `float r = x; int n = 0;\n${statements.join("\n")}\ncolor = vec4(r, n, 0, sqrt(x));`;
  return fragment(body, "uniform int same[2];\n#define SAME(a) a");
}

/** The shader ends in a call of `sqrt`, far down every pane, and a click on that has to take them there. */
async function assertShowsLast(page: Playground, inOutput: string): Promise<void> {
  assert.deepEqual(await page.problems(), []);
  await page.editor.getByText("sqrt").click();
  for (const row of [page.rows(page.tree, "sqrt"), page.rows(page.output, inOutput)]) {
    await row.waitFor();
    const isInView = (element: Element): boolean => {
      const { top, height } = element.getBoundingClientRect();
      const list = element.closest(".rows")?.getBoundingClientRect();
      return !!list && list.top <= top && top + height <= list.bottom;
    };
    assert.ok(await row.evaluate(isInView));
  }
  const elements = await page.page.evaluate(() => document.querySelectorAll("*").length);
  assert.ok(elements < 6_000, `${elements} elements`);
}

describe("the limits", () => {
  test("a sum of 10,000 terms and a chain of 2,000 else-ifs compile, and show to their end", async () => {
    const chain = repeat(2_000, (index) => `if (x < ${index}.0) color = vec4(${index});\nelse `);
    const { page, release } = await visitWithCore();
    await page.paste(fragment(`${chain}color = vec4(${repeat(9_999, () => "x + ")}\nsqrt(x));`));
    await assertShowsLast(page, "Sqrt");
    release();
    await page.click("GLSL", "tab");
    await assertShowsLast(page, "sqrt(x)");
    await page.chooseFormat("WGSL");
    assert.deepEqual(await page.problems(), []);
  });

  test("nesting up to its limit compiles, and past it is a clear error", async () => {
    const { page, release } = await visitWithCore();
    await page.paste(nested(5_000));
    assert.match((await page.problems()).join(), /limit/);
    // The function's body and its statement are levels too.
    await page.paste(nested(NESTING - 1));
    assert.match((await page.problems()).join(), /nested more than 256 levels/);
    await page.paste(nested(NESTING - 3));
    await assertShowsLast(page, "Sqrt");
    release();
    await page.click("GLSL", "tab");
    assert.deepEqual(await page.problems(), []);
    await page.paste(nested(NESTING - 3, STATEMENTS_IN_NAGA));
    await page.chooseFormat("WGSL");
    assert.deepEqual(await page.problems(), []);
  });

  test("WGSL that is too much for naga's stack is an error that says so, and the next compiles", async () => {
    const sum = (terms: number): string =>
      `@fragment fn main(@location(0) x: f32) -> @location(0) f32 { return x${" + x".repeat(terms)}; }`;
    const page = await visit();
    await page.drop([{ name: "a.wgsl", text: sum(50_000) }]);
    assert.match((await page.problems()).join(), /too long .*for naga in wasm/);
    await page.paste(sum(2));
    assert.deepEqual(await page.problems(), []);
  });

  test("a shader of 5 MB compiles, and shows to its end", async () => {
    // Its tree has more rows than the tallest element that a browser lays out.
    const unused = (index: number): string => `float f${index}() { return x${"+x".repeat(100)}; }\n`;
    const text = fragment("color = vec4(sqrt(x));", repeat(9_000, unused) + "// Filler.\n".repeat(290_000));
    assert.ok(text.length > 5_000_000);
    const { page } = await visitWithCore();
    await page.paste(text);
    await assertShowsLast(page, "Sqrt");
  });

  test("5 MB of code that all runs compiles", async () => {
    const name = "position_so_far_along_the_direction_of_travel";
    const step = `${name} = ${name} * ${name} + x;\n`;
    const used = (index: number): string =>
      `float f${index}(float ${name}) {\n${step.repeat(12)}return ${name};\n}\n`;
    const calls = repeat(3_000, (index) => `color.x = f${index}(color.x);\n`);
    const text = fragment(`color = vec4(x);\n${calls}color = sqrt(color);`, repeat(3_000, used));
    assert.ok(text.length > 5_000_000);
    const { page } = await visitWithCore();
    await page.paste(text);
    await assertShowsLast(page, "Sqrt");
  });
});
