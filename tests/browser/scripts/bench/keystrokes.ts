/**
 * Times a key press until the page's thread has painted the frame that shows its result in every pane.
 *
 * Chromium paints the key's own frame before it delivers a worker's answer, so the panes need a second frame, which
 * waits for the display. Two bare pages show what those frames cost when there is nothing else to do.
 */

import type { Page } from "playwright-core";
import { Playground } from "../../support/Playground";
import { fragment, repeat, threejsFile, withoutThreejs } from "../../support/shaders";
import type { Site } from "../../support/site";

const WARM_UP = 30;
const KEYSTROKES = 100;

const LAYERS = fragment(
  "color = vec4(0.0);\n" + repeat(32, (index) => `color += layer${index}(vec2(x, color.r));\n`),
  repeat(
    32,
    (index) => `vec4 layer${index}(vec2 p) {
    float d = length(p - vec2(${index}.0, 0.5)) * (1.0 / 3.0);
    if (d > 0.9) p = fract(p * 2.0);
    return vec4(mix(p, p.yx, smoothstep(0.0, 1.0, d)), sin(d), 1.0);
}\n`,
  ),
);

/** What the bare pages do with their text. Like ours, they end by saying that they are not busy. */
const FLOORS = {
  "A bare text field": `field.oninput = () => show(field.value);`,
  "The same, echoed by a worker": `
    const worker = new Worker(URL.createObjectURL(new Blob(["onmessage = ({ data }) => postMessage(data)"])));
    field.oninput = () => worker.postMessage(field.value);
    worker.onmessage = ({ data }) => show(data);`,
};

interface Sample {
  updated: number;
  painted: number;
  /** The text of each list, as that frame has it. */
  shown: string[];
}

/** Runs in the page, and resolves once the next key's result is painted. */
function watchNextKey(): Promise<Sample> {
  const main = document.querySelector("main") ?? document.body;
  return new Promise((resolve) => {
    addEventListener(
      "keydown",
      ({ timeStamp }) => {
        new MutationObserver((_, observer) => {
          if (main.ariaBusy === "true") return;
          observer.disconnect();
          const updated = performance.now() - timeStamp;
          requestAnimationFrame(() => {
            const shown = Array.from(main.querySelectorAll(".rows"), (list) => list.textContent);
            // A message that is posted in a frame's callback arrives once the frame has been painted.
            const { port1, port2 } = new MessageChannel();
            port1.addEventListener("message", () =>
              resolve({ updated, painted: performance.now() - timeStamp, shown }),
            );
            port1.start();
            port2.postMessage(null);
          });
        }).observe(main, { attributeFilter: ["aria-busy"] });
      },
      { capture: true, once: true },
    );
  });
}

/** Turns the `1.0` before the caret into `1.05` or back. All `lists` must show that in the frame that is timed. */
async function strike(page: Page, count: number, lists: number): Promise<Sample> {
  const key = count % 2 ? "Backspace" : "5";
  const watched = page.evaluate(watchNextKey);
  // The watch is set once a later call has been answered. People do not type in step with the frames.
  await page.evaluate("0");
  await new Promise((resolve) => setTimeout(resolve, 40 + ((count * 7) % 17)));
  await page.keyboard.down(key);
  const sample = await watched;
  await page.keyboard.up(key);
  const fresh = sample.shown.filter((text) => /\D1[._]05(?!\d)/.test(text) === (key === "5"));
  if (fresh.length !== lists) throw new Error(`${fresh.length} of ${lists} lists showed key ${count}`);
  return sample;
}

async function printRow(names: string[], page: Page, lists: number): Promise<void> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const busySeconds = async (): Promise<number> => {
    const { metrics } = await devtools.send("Performance.getMetrics");
    return metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN;
  };
  for (let count = 0; count < WARM_UP; count++) await strike(page, count, lists);
  const [samples, before] = [[] as Sample[], await busySeconds()];
  for (let count = 0; count < KEYSTROKES; count++) samples.push(await strike(page, count, lists));
  const busy = (1000 * ((await busySeconds()) - before)) / KEYSTROKES;
  const times = (["updated", "painted"] as const).map((time) => percentiles(samples.map((it) => it[time])));
  console.log(`| ${[...names, ...times, busy.toFixed(1)].join(" | ")} |`);
  await page.context().close();
}

function percentiles(times: number[]): string {
  const sorted = times.toSorted((one, other) => one - other);
  return [0.5, 0.95].map((share) => sorted[Math.floor(share * sorted.length)]?.toFixed(1)).join(" / ");
}

async function newTab({ browser }: Site): Promise<Page> {
  return (
    await browser.newContext({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block" })
  ).newPage();
}

async function openFloor(site: Site, script: string): Promise<Page> {
  const page = await newTab(site);
  await page.setContent(`<main><textarea id="field"></textarea><p class="rows" id="echo"></p></main><script>
    const show = (text) => { echo.textContent = text; echo.parentNode.ariaBusy = "false"; };
    ${script}</script>`);
  await page.getByRole("textbox").fill("x < 1.0");
  return page;
}

/** Puts the caret in a new last statement of `main`, which every pane then shows. */
async function openShader(site: Site, text: string, format: string): Promise<Page> {
  const page = new Playground(await newTab(site));
  await page.page.goto(site.url);
  await page.click(format, "tab");
  await page.paste(text.replace(/\}\s*$/, "if (gl_FragCoord.x < 1.0) discard;\n}"));
  await page.press("ArrowUp", "End", ...Array<string>(") discard;".length).fill("ArrowLeft"));
  // By the end of the first check, the full module has taken over.
  await page.passes.locator(".check-summary[aria-busy=false]").waitFor({ timeout: 120_000 });
  return page.page;
}

export async function printKeystrokes(site: Site): Promise<void> {
  const shaders: Record<string, string> = { "200 lines": LAYERS };
  if (withoutThreejs) console.log(`Skipping the three.js shader: ${withoutThreejs}\n`);
  else shaders["three.js, 85 KB"] = threejsFile("standard-maps-shadows.frag").text;

  const times = "Updated, ms (median / 95%) | Painted, ms (median / 95%) | The page's thread is busy, ms";
  console.log(`| Typing in | Output | ${times} |\n|---|---|--:|--:|--:|`);
  for (const [name, script] of Object.entries(FLOORS))
    await printRow([name, ""], await openFloor(site, script), 1);
  for (const [name, text] of Object.entries(shaders)) {
    for (const format of ["SPIR-V", "GLSL"])
      await printRow([name, format], await openShader(site, text, format), 2);
  }
}
