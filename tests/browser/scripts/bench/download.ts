/** Adds up what the page asks for until its panes are filled, gzipped as a server would at its usual level. */

import { readFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import type { Request } from "playwright-core";
import { Playground } from "../../support/Playground";
import { fragment, linkEnding } from "../../support/shaders";
import { ROOT, type Site } from "../../support/site";

const KINDS: Partial<Record<string, string>> = { ".wasm": "wasm", ".js": "JavaScript" };
const COLUMNS = ["wasm", "JavaScript", "The rest"];

/** Runs in the page, and notes when the panes first show an answer. */
function noteFirstAnswer(): void {
  new MutationObserver((_, observer) => {
    if (document.querySelector("main")?.ariaBusy !== "false") return;
    observer.disconnect();
    Object.assign(window, { answeredAt: Date.now() });
  }).observe(document, { subtree: true, attributeFilter: ["aria-busy"] });
}

async function filesOfFirstScreen(site: Site, url: string): Promise<string[]> {
  const profile = await site.browser.newContext({ serviceWorkers: "block" });
  const requests: Request[] = [];
  profile.on("request", (request) => requests.push(request));
  await profile.addInitScript(noteFirstAnswer);
  const page = await Playground.open(profile, url);
  await page.rows(page.output, "OpEntryPoint").waitFor();
  const answeredAt = await page.page.evaluate<number>("answeredAt");
  // A request has its time once it has been answered.
  const responses = await Promise.all(requests.map((request) => request.response()));
  const early = responses.flatMap((it) =>
    it && it.request().timing().startTime <= answeredAt ? it.url() : [],
  );
  await profile.close();
  return [...new Set(early.map((address) => address.slice(site.url.length) || "index.html"))];
}

export async function printDownloads(site: Site): Promise<void> {
  console.log(`| First screen, gzipped | Files | ${COLUMNS.join(" | ")} | All |\n|---|--:|--:|--:|--:|--:|`);
  const program = {
    files: [{ name: "a.frag", text: fragment("color = vec4(x);") }],
    options: { to: "spirv" },
  };
  const visits = { "A first visit": site.url, "A link": site.url + linkEnding({ program }) };
  for (const [name, url] of Object.entries(visits)) {
    const files = (await filesOfFirstScreen(site, url)).map((file) => ({
      kind: KINDS[path.extname(file)] ?? "The rest",
      bytes: gzipSync(readFileSync(path.join(ROOT, "dist", file))).length,
    }));
    const groups = [...COLUMNS.map((column) => files.filter(({ kind }) => kind === column)), files];
    const sizes = groups.map((group) => group.reduce((sum, { bytes }) => sum + bytes, 0));
    const cells = sizes.map((bytes) => `${Math.round(bytes / 1000)} KB`);
    console.log(`| ${[name, files.length, ...cells].join(" | ")} |`);
  }
}
