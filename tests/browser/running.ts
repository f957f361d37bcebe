import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { visit } from "./support/harness";
import type { Playground } from "./support/Playground";
import { canvas, corner, corners } from "./support/preview";
import { fragment, repeat } from "./support/shaders";

async function previewOf(shader: string): Promise<Playground> {
  const page = await visit();
  await page.paste(shader);
  await page.click("Preview", "tab");
  return page;
}

function thrice(colour: number[]): number[][] {
  return [colour, colour, colour];
}

describe("the check", () => {
  test("catches a wrong pass with both values, and says why it cannot check another", async () => {
    const page = await visit();
    await page.passes.getByText(/^Same results after \d+ passes$/).waitFor();
    await page.paste(fragment("float n = 0.25; bool b = x > 9.0 && ++n > 0.0; color = vec4(n, b, 0, 1);"));
    await page.click("Run evaluate-both-sides", "checkbox");
    await page.click(/1 pass changed the results/);
    assert.equal(await page.chosenStep(), "evaluate-both-sides");
    assert.match(
      await page.passes.locator(".verdict").innerText(),
      /before vec4\(0\.25,[^]*after vec4\(1\.25,/,
    );

    await page.paste(
      "#version 330\nlayout(points) in; layout(points, max_vertices = 1) out;\nuniform float u;\n" +
        "void main() { gl_Position = vec4(u); EmitVertex(); }",
    );
    await page.click(/not checked/);
    assert.match(await page.passes.locator(".verdict").innerText(), /Not checked: .*geometry/);
  });
});

describe("the preview", () => {
  test("draws its inputs three ways, and they travel in a draft and in a link that waits for a click", async () => {
    const declarations =
      "uniform float iTime; uniform sampler2D map; uniform Block { vec2 pad; mat2 turn; };";
    const page = await previewOf(
      fragment("color = vec4(turn[1].x, iTime, texture(map, vec2(x)).b, 1);", declarations),
    );
    await page.panel.getByLabel("turn, number 3").fill("0.2");
    await page.panel.getByLabel("Time in seconds").fill("0.4");
    await page.choose("Picture for map", "White");
    assert.deepEqual(await corners(page), thrice([51, 102, 255]));

    await page.panel.locator("[data-texture]").evaluate(async (row) => {
      const image = new OffscreenCanvas(2, 2);
      const context = image.getContext("2d");
      if (context) Object.assign(context, { fillStyle: "#000099" }).fillRect(0, 0, 2, 2);
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([await image.convertToBlob()], "blue.png", { type: "image/png" }));
      row.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    });
    await page.notices.getByText("blue.png").waitFor();
    await page.reload();
    assert.deepEqual(await corners(page), thrice([51, 102, 153]));

    const other = await visit(await page.share());
    assert.deepEqual(await corner(other, "Interpreter"), [51, 102, 153]);
    assert.equal(await other.panel.locator("canvas").count(), 1);
    await other.click("Run on the GPU");
    assert.deepEqual(await corners(other), thrice([51, 102, 153]));
  });

  test("shows a lost precision in 16 bits, and survives a lost context", async () => {
    const page = await visit();
    await page.openExample("A fault that only phones show");
    const interpreter = page.panel.getByRole("figure", { name: "Interpreter" });
    await interpreter.getByText(/pixels differ/).waitFor();

    const loseOnce = `if (self.WebGL2RenderingContext) {
      const { prototype } = WebGL2RenderingContext, { drawArrays } = prototype;
      prototype.drawArrays = function () {
        prototype.drawArrays = drawArrays;
        this.getExtension("WEBGL_lose_context").loseContext();
      };
    } 0`;
    await Promise.all(page.page.workers().map((worker) => worker.evaluate(loseOnce)));
    await page.click("Run record-constant-precision", "checkbox");
    await page.click("Try again");
    await interpreter.getByText("Matches the source").waitFor();
  });

  test("shows why Shadertoy code goes black at mediump", async () => {
    const page = await previewOf(
      "void mainImage(out vec4 color, vec2 at) { vec2 far = at + 300.0; color = vec4(300.0 / sqrt(dot(far, far))); }",
    );
    await page.click("16-bit mediump", "checkbox");
    await page.click("Make it mediump");
    await page.panel
      .getByRole("figure", { name: "Interpreter" })
      .getByText(/pixels differ/)
      .waitFor();
    await canvas(page, "Interpreter").click();
    await page.rows(page.tree, /dot.*inf/i).waitFor();
  });

  test("links undefined behaviour to the source, and shows a pixel's values in every pane", async () => {
    const body = "float sum = 0.0, unset;\nfor (int i = 0; i < 3; i++) sum += floor(gl_FragCoord.x);\n";
    const page = await previewOf(fragment(`${body}color = vec4(sum, unset, 0, 1);`));
    await page.panel.locator(".finding .message").first().hover();
    assert.match(await page.lit(page.editor), /unset/);

    await canvas(page, "Interpreter").click({ position: { x: 2, y: 2 } });
    await page.panel.getByText(/^Pixel [12], 25[34]$/).waitFor();
    await page.press("Shift+ArrowLeft", "Shift+ArrowRight");
    await page.panel.locator(".colour", { hasText: "vec4(30.0," }).waitFor();
    await page.word("floor").click();
    assert.equal(await page.rows(page.tree, "floor").locator(".value").innerText(), "3× 10.0");
    assert.equal(await page.rows(page.output, "Floor").locator(".value").innerText(), "3× 10.0");
    await page.word("+=").hover();
    assert.equal(await page.page.locator(".cm-tooltip .values").innerText(), "1: 10.0\n2: 20.0\n3: 30.0");

    await page.click("Optimise", "checkbox");
    await page.chooseStep("promote-variables");
    const increment = page.rows(page.output, "OpIAdd").locator(".value");
    assert.equal(await increment.getAttribute("title"), "1: 1\n2: 2\n3: 3");
  });
});

describe("the control flow", () => {
  test("is linked to the source, has dominators, and is paged when huge", async () => {
    const page = await visit();
    await page.paste(fragment("if (x > 0.5) color = vec4(sin(x)); else color = vec4(cos(x));"));
    await page.click("Flow", "tab");
    const flow = page.page.getByRole("region", { name: "Control flow" });
    const [blocks, edges] = [flow.locator(".block"), flow.locator(".edge")];
    await page.word("cos").click();
    await flow.locator(".block.lit", { hasText: "cos" }).waitFor();
    assert.deepEqual([await blocks.count(), await edges.count()], [4, 4]);
    await blocks.last().hover();
    assert.deepEqual(await flow.locator(".dominates").allInnerTexts(), [await blocks.first().innerText()]);
    await page.click("Dominators", "tab");
    await edges.nth(3).waitFor({ state: "detached" });

    await page.paste(fragment(repeat(500, (index) => `if (x > ${index}.0) color.x += 1.0;\n`)));
    await page.click("Later blocks");
    await flow.getByText("Blocks 61 to 120 of 1,001").waitFor();
    assert.equal(await blocks.count(), 60);
  });

  test("has a count of instructions for each step, which leads to it", async () => {
    const page = await visit();
    await page.paste(fragment("float unused = sin(x); color = vec4(x);"));
    await page.click("Optimise", "checkbox");
    await page.click("Instruction count", "tab");
    const bars = page.panel.locator(".count");
    const [first = 0, ...rest] = (await bars.allInnerTexts()).map((text) => parseInt(text));
    assert.ok(rest.some((count) => count < first));
    await bars.last().click();
    await page.settle();
    assert.equal(await page.chosenStep(), await bars.last().locator(".count-name").textContent());
  });
});
