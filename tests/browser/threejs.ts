import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { visit } from "./support/harness";
import { threejsFile, threejsPrograms, withoutThreejs } from "./support/shaders";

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

describe("three.js", () => {
  test("the largest shader compiles as pasted", { skip: withoutThreejs }, async () => {
    const page = await visit();
    await page.paste(threejsFile("standard-maps-shadows.frag").text);
    assert.deepEqual(await page.problems(), []);
    await page.rows(page.output, "OpEntryPoint Fragment").waitFor();
  });

  test("every program, as our GLSL, links in WebGL 2", { skip: withoutThreejs }, async () => {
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
