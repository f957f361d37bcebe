import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { visit } from "./support/harness";
import type { Playground } from "./support/Playground";
import { fragment, repeat, threejsFile, threejsPrograms, withoutThreejs } from "./support/shaders";

/** Shaders that end in a call of `sqrt`, far down every pane. */
const LONG = {
  "a sum of 10,000 terms": fragment(`color = vec4(${repeat(9_999, () => "x + ")}\nsqrt(x));`),
  "a chain of 2,000 else-ifs": fragment(
    `${repeat(2_000, (index) => `if (x < ${index}.0) color = vec4(${index});\nelse `)}color = vec4(sqrt(x));`,
  ),
};

async function assertVirtualised(page: Playground): Promise<void> {
  const elements = await page.page.evaluate(() => document.querySelectorAll("*").length);
  assert.ok(elements < 6_000, `${elements} elements`);
}

/** Runs in the page. Returns what WebGL 2 has against the program, which is nothing if it links. */
function linkInWebgl(sources: string[]): string {
  const holder = window as { gl?: WebGL2RenderingContext | null };
  const gl = (holder.gl ??= document.createElement("canvas").getContext("webgl2"));
  if (!gl) return "no WebGL 2";
  gl.getSupportedExtensions()?.forEach((name) => void gl.getExtension(name));
  const program = gl.createProgram();
  const logs = sources.map((source, index) => {
    const shader = gl.createShader(index === 0 ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
    if (!shader) return "no shader";
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return gl.getShaderInfoLog(shader);
  });
  gl.linkProgram(program);
  return gl.getProgramParameter(program, gl.LINK_STATUS)
    ? ""
    : ["failed", ...logs, gl.getProgramInfoLog(program)].join("\n");
}

describe("large shaders", () => {
  for (const [name, text] of Object.entries(LONG)) {
    test(`${name} compiles and shows to its end`, async () => {
      const page = await visit();
      await page.paste(text);
      assert.deepEqual(await page.problems(), []);
      await page.editor.getByText("sqrt").click();
      await page.rows(page.tree, "sqrt").waitFor();
      await page.rows(page.output, "Sqrt").waitFor();
      await assertVirtualised(page);

      await page.click("GLSL", "tab");
      await page.rows(page.output, "sqrt(x)").waitFor();
      await assertVirtualised(page);
    });
  }

  test("nesting past the limit is a clear error, and nesting within it compiles", async () => {
    const nested = (depth: number): string =>
      fragment(`color = vec4(${"sin(".repeat(depth)}x${")".repeat(depth)});`);
    const page = await visit();
    await page.paste(nested(5_000));
    assert.match((await page.problems()).join(), /nest.*256/);
    await page.paste(nested(250));
    assert.deepEqual(await page.problems(), []);
  });

  test("the largest three.js shader compiles as pasted", { skip: withoutThreejs }, async () => {
    const page = await visit();
    await page.paste(threejsFile("standard-maps-shadows.frag").text);
    assert.deepEqual(await page.problems(), []);
    await page.rows(page.output, "OpEntryPoint Fragment").waitFor();
    await assertVirtualised(page);
  });

  test("every three.js program, as our GLSL, links in WebGL 2", { skip: withoutThreejs }, async () => {
    const page = await visit();
    await page.click("GLSL", "tab");
    const programs = threejsPrograms();
    assert.equal(programs.length, 31);
    for (const name of programs) {
      await page.drop([threejsFile(`${name}.vert`), threejsFile(`${name}.frag`)]);
      const vertex = await page.copyOutput();
      await page.click(`${name}.frag`, "tab");
      assert.equal(await page.page.evaluate(linkInWebgl, [vertex, await page.copyOutput()]), "", name);
    }
  });
});
