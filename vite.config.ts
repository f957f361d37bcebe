/** Builds the page as a static site that works under any base path. */

import { defineConfig, type Plugin } from "vite";
import { VitePWA } from "vite-plugin-pwa";

/** Only the site's own files may load or run, so markup that got into the page could do nothing. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self'",
  "connect-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** The development server injects styles and opens a socket, so only the built page carries the policy. */
const contentSecurityPolicy: Plugin = {
  name: "content-security-policy",
  apply: "build",
  transformIndexHtml: () => [
    {
      tag: "meta",
      attrs: { "http-equiv": "Content-Security-Policy", content: POLICY },
      injectTo: "head-prepend",
    },
  ],
};

/** Writes `sw.js`, which keeps every file of the site. `www/src/state/offline.ts` installs it. */
const offline = VitePWA({
  injectRegister: false,
  manifest: false,
  workbox: {
    globPatterns: ["**/*"],
    maximumFileSizeToCacheInBytes: 64 << 20,
    // The page has one address, and must leave alone whatever else is served under its folder.
    navigateFallback: null,
    ignoreURLParametersMatching: [/./],
    clientsClaim: true,
    inlineWorkboxRuntime: true,
  },
});

export default defineConfig({
  base: "./",
  plugins: [contentSecurityPolicy, offline],
  worker: { format: "es" },
  build: { target: "es2022", modulePreload: { polyfill: false } },
  optimizeDeps: { entries: "index.html" },
  server: { watch: { ignored: ["**/target/**", "**/.tools/**"] } },
});
