/**
 * One browser for all tests, and a fresh profile for each visit. Every test also fails on an uncaught error, a
 * breach of the content security policy, or a request for anything outside the site.
 */

import assert from "node:assert/strict";
import { after, afterEach } from "node:test";
import type { BrowserContext, BrowserContextOptions } from "playwright-core";
import { Playground } from "./Playground";
import { openSite } from "./site";

export const site = await openSite();

const profiles: BrowserContext[] = [];
const faults: string[] = [];

export async function newProfile(
  options: BrowserContextOptions = {},
  url = site.url,
): Promise<BrowserContext> {
  const profile = await site.browser.newContext({
    viewport: { width: 1440, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    // The offline tests let it in. For the others it would only copy the whole site.
    serviceWorkers: "block",
    ...options,
  });
  profiles.push(profile);
  profile.on("weberror", (error) => faults.push(error.error().stack ?? ""));
  profile.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  profile.on(
    "request",
    (request) => request.url().startsWith(url) || faults.push(`asked for ${request.url()}`),
  );
  return profile;
}

export async function visit(url = site.url, options?: BrowserContextOptions): Promise<Playground> {
  return Playground.open(await newProfile(options), url);
}

afterEach(async () => {
  await Promise.all(profiles.splice(0).map((profile) => profile.close()));
  assert.deepEqual(faults.splice(0), []);
});

after(site.close);
