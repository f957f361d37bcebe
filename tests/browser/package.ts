/** The packed npm package, installed outside the checkout and used as its README says. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { build } from "vite";
import { newProfile } from "./support/harness";
import { threejsFile, withoutThreejs } from "./support/shaders";
import { COMMAND, ROOT, serve } from "./support/site";

const WGSL = "@fragment fn paint() -> @location(0) vec4f { return vec4f(0, 1, 0, 1); }";
const FRAGMENT = "void main() { gl_FragColor = vec4(1.0); }";

let folder = "";

function node(...words: string[]): string {
  return execFileSync(process.execPath, words, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 26 });
}

/** The value of an expression in which `lens` is the package and `it` is `argument`. */
function evaluate(expression: string, argument?: unknown): unknown {
  const head = `import * as lens from "shaderlens";\nconst it = ${JSON.stringify(argument)};\n`;
  writeFileSync(path.join(folder, "use.mjs"), `${head}console.log(JSON.stringify(${expression}));`);
  return JSON.parse(node("use.mjs"));
}

describe("the npm package", () => {
  before(() => {
    assert.ok(process.env.PACKAGE, "PACKAGE must name the archive that `cargo xtask package` writes");
    folder = mkdtempSync(path.join(tmpdir(), "shaderlens-"));
    writeFileSync(path.join(folder, "package.json"), '{ "type": "module" }');
    execFileSync("npm", ["install", "--offline", "--no-audit", process.env.PACKAGE], { cwd: folder });
  });
  after(() => rmSync(folder, { recursive: true, force: true }));

  test("does what its README shows", () => {
    const readme = readFileSync(path.join(folder, "node_modules/shaderlens/README.md"), "utf8");
    const example = /```js\n(.*?)```/s.exec(readme)?.[1] ?? "";
    writeFileSync(path.join(folder, "readme.mjs"), example);
    const promised = Array.from(example.matchAll(/; \/\/ (.*)/g), (comment) => comment[1]);
    assert.deepEqual(node("readme.mjs").trim().split("\n"), promised);
  });

  test("compiles a three.js shader to the command line's bytes", { skip: withoutThreejs }, () => {
    const { name, text } = threejsFile("standard-maps-shadows.frag");
    writeFileSync(path.join(folder, name), text);
    const expected = execFileSync(COMMAND, ["compile", name, "--to", "spirv", "-O"], {
      cwd: folder,
    });
    const compiled = `(await lens.compile(it, { to: "spirv", optimize: true })).outputs[0].spirv.buffer`;
    assert.equal(
      evaluate(`Buffer.from(${compiled}).toString("hex")`, { [name]: text }),
      expected.toString("hex"),
    );
  });

  test("places errors, and rejects only what makes no sense", () => {
    const log = evaluate("(await lens.compile(it)).log", { "a.frag": "void main() {\r\n  nope;\r\n}" });
    assert.match(String(log), /^a\.frag:2:3: error: .*nope/);
    const refusal = "await lens.compile(it, { optimise: true }).catch((error) => error.message)";
    assert.match(String(evaluate(refusal, { "a.frag": FRAGMENT })), /no option `optimise`/);
  });

  test("reads its own SPIR-V, WGSL and links, and runs compute shaders", () => {
    const binary = `(await lens.compile(it, { to: "spirv" })).outputs[0].spirv`;
    const wgsl = `(await lens.compile({ "a.spv": ${binary} }, { to: "wgsl" })).outputs[0].text`;
    assert.match(String(evaluate(wgsl, { "a.frag": FRAGMENT })), /@fragment/);
    const pixel = "[...(await lens.run(it, { size: [1, 1] })).picture.rgba]";
    assert.deepEqual(evaluate(pixel, { "a.wgsl": WGSL }), [0, 255, 0, 255]);

    const options = { to: "glsl", roles: { main: "frag" } };
    const opened = "await lens.openLink(await lens.share(...it, 'https://example.org/'))";
    const { link, ...program } = evaluate(opened, [{ main: FRAGMENT }, options]) as { link: object };
    assert.ok(link);
    assert.deepEqual(program, { files: { main: FRAGMENT }, options });

    const compute =
      "#version 450\nlayout(local_size_x = 1) in; buffer Data { int n; }; void main() { n *= 3; }";
    const buffers = evaluate("(await lens.run(it, { uniforms: { n: 5 } })).buffers", { "a.comp": compute });
    assert.deepEqual(buffers, { Data: { n: 15 } });
  });

  test("has types that a strict project can use", () => {
    const use = `import { compile } from "shaderlens";
      export const words: Uint32Array | undefined = (await compile({}, { to: "spirv" })).outputs[0]?.spirv;
      // @ts-expect-error: there is no such format
      await compile({}, { to: "dxil" });`;
    writeFileSync(path.join(folder, "use.ts"), use);
    const tsc = path.join(ROOT, "node_modules/typescript/bin/tsc");
    node(tsc, "--strict", "--noEmit", "--module", "nodenext", "--lib", "es2022", "use.ts");
  });

  test("works in a browser, through a bundler", async () => {
    const script = `import { compile } from "shaderlens";
      const { outputs } = await compile({ "a.wgsl": ${JSON.stringify(WGSL)} }, { to: "glsl" });
      document.body.textContent = outputs[0].text;`;
    writeFileSync(
      path.join(folder, "index.html"),
      `<link rel="icon" href="data:,"><body><script type="module">${script}</script></body>`,
    );
    await build({
      configFile: false,
      root: folder,
      base: "./",
      logLevel: "error",
      build: { reportCompressedSize: false },
    });
    const server = await serve(path.join(folder, "dist"));
    const page = await (await newProfile({}, server.url)).newPage();
    try {
      await page.goto(server.url);
      await page.getByText("#version").waitFor();
    } finally {
      await page.close();
      await server.close();
    }
  });
});
