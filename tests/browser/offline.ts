import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { describe, test, type TestContext } from "node:test";
import { newProfile } from "./support/harness";
import { Playground } from "./support/Playground";
import { fragment } from "./support/shaders";
import { ROOT, type Server, serve } from "./support/site";

const MINE = fragment("color = vec4(x * (1.0 + 2.0)); // Mine.");

/** Visits a copy of the site on a server of its own, and waits until the site is kept. */
async function visitCopy(
  context: TestContext,
): Promise<{ page: Playground; server: Server; folder: string }> {
  const folder = mkdtempSync(path.join(tmpdir(), "shaderlens-"));
  cpSync(path.join(ROOT, "dist"), folder, { recursive: true });
  const server = await serve(folder);
  context.after(async () => {
    await server.close();
    rmSync(folder, { recursive: true });
  });
  const page = await Playground.open(await newProfile({ serviceWorkers: "allow" }, server.url), server.url);
  await page.page.waitForFunction(() => navigator.serviceWorker.controller);
  return { page, server, folder };
}

describe("after one visit", () => {
  test("the page works without its server, with what it loads on demand", async (context) => {
    const { page: first, server } = await visitCopy(context);
    await first.page.close();
    await server.close();

    const page = await Playground.open(first.page.context(), `${server.url}?from=elsewhere`);
    await page.openExample("Histogram");
    await page.paste(MINE);
    await page.passes.getByText(/^Same results/).waitFor();
    await page.rows(page.output, "OpCapability").hover();
    await page.output.getByText("Declares a feature").waitFor();
    await page.hoverCard("x");
    await page.click("Flow", "tab");
    await page.page.locator(".block").first().waitFor();
  });

  test("a new release waits to be asked for, and then every tab has it and its own work", async (context) => {
    const { page, server, folder } = await visitCopy(context);
    await page.paste(MINE);
    const other = await Playground.open(page.page.context(), server.url);
    await other.openExample("Histogram");
    await other.type("// Other.");

    const edit = (name: string, from: RegExp, to: string): void =>
      writeFileSync(path.join(folder, name), readFileSync(path.join(folder, name), "utf8").replace(from, to));
    edit("index.html", /<title>\w+/, "<title>newer");
    edit("sw.js", /("index\.html",\s*"?revision"?:\s*")/, "$1newer");
    await page.reload();
    await page.notices.getByText("A new release").waitFor();
    assert.equal(await page.page.title(), "shaderlens");

    await page.type("// Last.");
    const reloaded = [page, other].map((tab) => tab.page.waitForEvent("load"));
    await page.page.getByRole("button", { name: "Reload" }).click();
    await Promise.all(reloaded);
    await Promise.all([page.settle(), other.settle()]);
    assert.deepEqual([await page.page.title(), await other.page.title()], ["newer", "newer"]);
    assert.equal(await page.source(), `${MINE}// Last.`);
    assert.match(await other.source(), /\/\/ Other\.$/);
  });
});
