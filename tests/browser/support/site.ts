/** Serves the built site on this machine, and opens Chromium on it. */

import { existsSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { type Browser, chromium } from "playwright-core";
import { preview } from "vite";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

export const COMMAND = process.env.SHADERLENS ?? path.join(ROOT, "target/debug/shaderlens");

/** The site is served from a folder, as it has to work under any base path. */
const BASE = "/some/folder/";
const BROWSER_NAMES = ["chromium", "chromium-browser", "google-chrome", "chrome"];

/** Each window would load its address bar's pages, which costs as much as loading ours. */
const NO_ADDRESS_BAR = "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup";

export interface Server {
  url: string;
  close: () => Promise<void>;
}

export interface Site extends Server {
  browser: Browser;
}

export async function serve(outDir = path.join(ROOT, "dist")): Promise<Server> {
  if (!existsSync(path.join(outDir, "index.html")))
    throw new Error("There is no dist/. Run `cargo xtask build`.");
  const server = await preview({
    configFile: false,
    root: ROOT,
    base: BASE,
    appType: "mpa",
    build: { outDir },
    preview: { host: "127.0.0.1", port: 0 },
  });
  return { url: server.resolvedUrls?.local[0] ?? "", close: () => server.close() };
}

/** The browser that `variable` names, or else the first of `names` on PATH. */
export function findBrowser(variable: string, names: readonly string[]): string {
  const folders = process.env.PATH?.split(path.delimiter) ?? [];
  const onPath = names.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  const found = process.env[variable] ?? onPath.find((candidate) => existsSync(candidate));
  if (!found)
    throw new Error(`${names[0] ?? ""} is not on PATH. Install it, or set ${variable} to its path.`);
  return found;
}

export async function openSite(): Promise<Site> {
  const server = await serve();
  const browser = await chromium.launch({
    executablePath: findBrowser("CHROMIUM", BROWSER_NAMES),
    // WebGL in software, so that every machine has it and gives the same answers.
    args: [
      "--enable-unsafe-swiftshader",
      "--use-angle=swiftshader",
      "--disable-gpu-compositing",
      NO_ADDRESS_BAR,
    ],
  });
  return {
    url: server.url,
    browser,
    async close() {
      await browser.close();
      await server.close();
    },
  };
}
