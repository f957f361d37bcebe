import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { visit } from "./support/harness";
import type { Playground } from "./support/Playground";
import { fragment } from "./support/shaders";

const SHADER = fragment("color = vec4(x);");

/** Makes the worker do `statement` in the middle of its next compile, when the wasm first hands over a string. */
async function sabotage(page: Playground, statement: string): Promise<void> {
  await page.compiler().evaluate(`void (TextDecoder.prototype.decode = () => { ${statement} })`);
}

describe("the worker", () => {
  test("that hangs is replaced for the next edit", async () => {
    const page = await visit();
    await page.paste(SHADER);
    await sabotage(page, "for (;;);");
    const closed = page.compiler().waitForEvent("close");
    await page.type("in float later;");
    await closed;
    await page.rows(page.tree, "later").waitFor();
    assert.deepEqual(await page.problems(), []);
    assert.equal(await page.source(), `${SHADER}in float later;`);
  });

  test("that is killed is replaced, and nothing that was typed is lost", async () => {
    const page = await visit();
    await page.paste(SHADER);
    const worker = page.compiler();
    await Promise.all([worker.waitForEvent("close"), worker.evaluate("setTimeout(() => close())")]);
    await page.type("in float later;");
    await page.rows(page.tree, "later").waitFor();
    assert.equal(await page.source(), `${SHADER}in float later;`);
  });

  test("that traps is reported and replaced, and the source can still be shared", async () => {
    const page = await visit();
    await page.paste(SHADER);
    await sabotage(page, "throw new WebAssembly.RuntimeError('unreachable');");
    await page.type(" ");
    assert.match((await page.problems()).join(), /the compiler stopped.*unreachable/);
    assert.equal(await (await visit(await page.share())).source(), `${SHADER} `);

    await page.type("in float later;");
    await page.rows(page.tree, "later").waitFor();
    assert.deepEqual(await page.problems(), []);
  });
});
