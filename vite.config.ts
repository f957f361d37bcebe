/** Builds the page as a static site that works under any base path. */

import { defineConfig, type Plugin } from "vite";

/** Only the site's own files may load or run, and no string may become markup. */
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

export default defineConfig({
  base: "./",
  plugins: [contentSecurityPolicy],
  worker: { format: "es" },
  build: { target: "es2022", modulePreload: { polyfill: false } },
  optimizeDeps: { entries: "index.html" },
  server: { watch: { ignored: ["**/target/**", "**/.tools/**"] } },
});
