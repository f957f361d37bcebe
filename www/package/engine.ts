/** Loads the wasm modules when they are first needed, and starts one again after a trap. */

import * as full from "../wasm/shaderlens_full.js";
import { connectNaga } from "../src/workers/naga.js";
import { isRefusal, LACKS } from "../src/workers/protocol.js";

export type Engine = typeof full;

/** The part of Node that is used. Naming it in an `import` would make bundlers look for it. */
interface Node {
  process?: { getBuiltinModule?(name: "fs/promises"): { readFile(url: URL): Promise<BufferSource> } };
}

const loadFull = once(async () =>
  full.default(await source(new URL("../wasm/shaderlens_full_bg.wasm", import.meta.url))),
);

const loadNaga = once(async () => {
  const naga = await import("../wasm/shaderlens_naga.js");
  await naga.default(await source(new URL("../wasm/shaderlens_naga_bg.wasm", import.meta.url)));
  return naga;
});

/** Does `work`, and does it again with naga if it turns out to need that. */
export async function withEngine<T>(work: (engine: Engine) => T): Promise<T> {
  await loadFull();
  try {
    return guarded(work);
  } catch (error) {
    if (!isRefusal(error) || error.name !== LACKS) throw error;
  }
  connectNaga(full, await loadNaga());
  return guarded(work);
}

function guarded<T>(work: (engine: Engine) => T): T {
  try {
    return work(full);
  } catch (error) {
    if (!isRefusal(error)) full.__wbg_reset_state();
    throw error;
  }
}

async function source(url: URL): Promise<{ module_or_path: BufferSource }> {
  const files = url.protocol === "file:" && (globalThis as Node).process?.getBuiltinModule?.("fs/promises");
  if (files) return { module_or_path: await files.readFile(url) };
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url.href} could not be loaded (HTTP ${response.status})`);
  return { module_or_path: await response.arrayBuffer() };
}

/** After a failure the next call tries again. */
function once<T>(load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () =>
    (loading ??= load().catch((error: unknown) => {
      loading = undefined;
      throw error;
    }));
}
