/** Walks through the built page in Firefox. Playwright drives only its own build of that, so this uses WebDriver BiDi. */

import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import path from "node:path";
import { type ElementHandle, type KeyInput, launch } from "puppeteer-core";
import { findBrowser, ROOT, serve } from "../support/site";

const server = await serve();
const browser = await launch({
  browser: "firefox",
  executablePath: findBrowser("FIREFOX", ["firefox", "firefox-esr"]),
  defaultViewport: { width: 1440, height: 900 },
});
const page = await browser.newPage();
const faults: string[] = [];
page.on("pageerror", (error) => faults.push(String(error)));
page.on("console", (message) => message.type() === "error" && faults.push(message.text()));

/** Waits for the innermost element within `selector` that has `text`, or without that for `selector` itself. */
async function see(selector: string, text?: string): Promise<ElementHandle> {
  const whole = text ? `${selector} ::-p-text(${JSON.stringify(text)})` : selector;
  // Asking for a visible one also makes it look at each frame, and so into the editor's shadow root.
  const element = await page.waitForSelector(whole, { visible: true });
  assert.ok(element);
  return element;
}

async function click(selector: string, text?: string): Promise<void> {
  await (await see(selector, text)).click();
  await see("main[aria-busy=false]");
}

async function press(modifier: KeyInput, key: KeyInput): Promise<void> {
  await page.keyboard.down(modifier);
  await page.keyboard.press(key);
  await page.keyboard.up(modifier);
}

async function photograph(): Promise<void> {
  mkdirSync(path.join(ROOT, "target"), { recursive: true });
  await page.screenshot({ path: `${path.join(ROOT, "target/firefox")}.png` });
}

const EDITOR = ".editor >>> .cm-editor";

const STEPS: Record<string, () => Promise<unknown>> = {
  async "opens on an example"() {
    await page.goto(server.url);
    await see(".pane-output", "OpEntryPoint");
    await see(".pane-passes", "Same results");
  },
  async "compiles what is typed, completes it and mends it"() {
    await click(".editor >>> .cm-line");
    await press("Control", "End");
    await page.keyboard.type("float late = 1; float later = smooths", { delay: 20 });
    await see(`${EDITOR} .cm-tooltip-autocomplete [aria-selected]`);
    await new Promise((resolve) => setTimeout(resolve, 150));
    await page.keyboard.press("Tab");
    await page.keyboard.type("(0., 1., .5);");
    await see("main[aria-busy=false]");
    await click(".pane-panel", "Fix:");
    await see(".pane-panel", "No problems");
  },
  async "shows a hover, and links the panes"() {
    await (await see(`${EDITOR} .cm-line:last-child`, "smoothstep")).hover();
    await see(`${EDITOR} .hover`, "0.5");
    await click(EDITOR, "later");
    await see(".pane-tree .rows .lit");
  },
  async "searches, and explains an instruction"() {
    await click(".pane-output .row");
    await press("Control", "f");
    await see(".find-bar input:focus");
    await page.keyboard.type("opreturn");
    await see(".pane-output .row[aria-selected=true]", "OpReturn");
    await page.keyboard.press("Escape");
    await (await see(".pane-output .row[aria-selected=true]")).hover();
    await see(".pane-output .explanation", "Leaves");
  },
  async "repeats a pass"() {
    await click(".steps", "fold-constants");
    await page.keyboard.press("+");
    await see(".command", "fold-constants,fold-constants");
  },
  async "draws the flow and the preview"() {
    await click(".pane-tree .tabs", "Flow");
    await see(".block");
    await click(".pane-panel .tabs", "Preview");
    await see("figure[aria-label=Interpreter][aria-busy=false] canvas");
    await photograph();
  },
  async "keeps the draft through a reload"() {
    await page.reload();
    await see(".command", "fold-constants,fold-constants");
  },
  async "shares a link with a note, which opens offline"() {
    await click("button[aria-label=Share]");
    await (await see(":popover-open textarea")).type("Hi");
    await see(".link-note", "Hi");
    await new Promise((resolve) => setTimeout(resolve, 500));
    const link = await (
      await see(":popover-open input")
    ).evaluate((field) => (field as HTMLInputElement).value);
    await page.waitForFunction("navigator.serviceWorker.controller !== null");
    await page.goto("about:blank");
    await server.close();
    await page.goto(link);
    await see(".link-note", "Hi");
    await see(".pane-passes", "Same results");
  },
};

try {
  for (const [name, step] of Object.entries(STEPS)) {
    await step();
    assert.deepEqual(faults, []);
    console.log(`✔ ${name}`);
  }
  console.log(`in ${await browser.version()}`);
} catch (error) {
  await photograph();
  throw error;
} finally {
  await browser.close();
  await server.close();
}
