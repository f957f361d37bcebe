/**
 * Times the built page from a key press to the end of the frame that shows its result in every pane.
 *
 * The time includes the wait for that frame, which at 60 Hz is up to 16.7 ms however little the page does. So the
 * time until the panes' elements are up to date is given as well.
 */

import { Playground } from "../support/Playground";
import { fragment, repeat, threejsFile, withoutThreejs } from "../support/shaders";
import { openSite } from "../support/site";

const WARM_UP = 30;
const KEYSTROKES = 100;

interface Sample {
  updated: number;
  painted: number;
}

/** Runs in the page. Resolves `nextSample` once the next key's result is painted. */
function watchNextKey(): void {
  const main = document.querySelector("main") ?? document.body;
  const nextSample = new Promise<Sample>((resolve) => {
    addEventListener(
      "keydown",
      ({ timeStamp }) => {
        new MutationObserver((_, observer) => {
          if (main.ariaBusy === "true") return;
          observer.disconnect();
          const updated = performance.now() - timeStamp;
          // A message that is posted in a frame's callback arrives once the frame has been painted.
          const { port1, port2 } = new MessageChannel();
          port1.addEventListener("message", () =>
            resolve({ updated, painted: performance.now() - timeStamp }),
          );
          port1.start();
          requestAnimationFrame(() => port2.postMessage(null));
        }).observe(main, { attributeFilter: ["aria-busy"] });
      },
      { capture: true, once: true },
    );
  });
  Object.assign(window, { nextSample });
}

/** Types and deletes a term just before the end of `main`, where every pane is showing it. */
async function measure(page: Playground, text: string): Promise<Sample[]> {
  await page.paste(text.replace(/\}\s*$/, "if (gl_FragCoord.x < 1.0) discard;\n}"));
  await page.press("ArrowUp", "End", ...Array<string>(") discard;".length).fill("ArrowLeft"));
  const samples: Sample[] = [];
  for (let count = 0; count < WARM_UP + KEYSTROKES; count++) {
    await page.page.evaluate(watchNextKey);
    // People do not type in step with the frames.
    await page.page.waitForTimeout(30 + (count % 17));
    await page.page.keyboard.press(count % 2 ? "Backspace" : "5");
    samples.push(await page.page.evaluate<Sample>("nextSample"));
  }
  const problems = await page.problems();
  if (problems.length > 0) throw new Error(problems.join("\n"));
  return samples.slice(WARM_UP);
}

function percentiles(times: number[]): string {
  const sorted = times.toSorted((one, other) => one - other);
  return [0.5, 0.95].map((share) => sorted[Math.floor(share * sorted.length)]?.toFixed(1)).join(" / ");
}

const shaders: Record<string, string> = {
  "200 lines": fragment(
    "color = vec4(0.0);\n" + repeat(32, (index) => `color += layer${index}(vec2(x, color.r));\n`),
    repeat(
      32,
      (index) => `vec4 layer${index}(vec2 p) {
    float d = length(p - vec2(${index}.0, 0.5)) * (1.0 / 3.0);
    if (d > 0.9) p = fract(p * 2.0);
    return vec4(mix(p, p.yx, smoothstep(0.0, 1.0, d)), sin(d), 1.0);
}\n`,
    ),
  ),
};
if (withoutThreejs) console.log(`Skipping the three.js shader: ${withoutThreejs}`);
else shaders["three.js, 85 KB"] = threejsFile("standard-maps-shadows.frag").text;

const site = await openSite();
console.log(
  "| Shader | Output | Updated, ms (median / 95%) | Painted, ms (median / 95%) |\n|---|---|---|---|",
);
for (const [name, text] of Object.entries(shaders)) {
  for (const format of ["SPIR-V", "GLSL"]) {
    const profile = await site.browser.newContext({ viewport: { width: 1440, height: 900 } });
    const page = await Playground.open(profile, site.url);
    await page.click(format, "tab");
    const samples = await measure(page, text);
    const cells = (["updated", "painted"] as const).map((time) =>
      percentiles(samples.map((sample) => sample[time])),
    );
    console.log(`| ${[name, format, ...cells].join(" | ")} |`);
    await profile.close();
  }
}
await site.close();
