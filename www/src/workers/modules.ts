/** Downloads the wasm modules, each once, so that a new worker needs no download. */

import coreUrl from "../../wasm/shaderlens_core_bg.wasm?url";
import fullUrl from "../../wasm/shaderlens_full_bg.wasm?url";
import linkUrl from "../../wasm/shaderlens_link_bg.wasm?url";
import nagaUrl from "../../wasm/shaderlens_naga_bg.wasm?url";
import type { ModuleName } from "./protocol";

const URLS: Record<ModuleName, string> = { core: coreUrl, link: linkUrl, full: fullUrl, naga: nagaUrl };

const modules = new Map<ModuleName, Promise<WebAssembly.Module>>();

const loaded = new Set<ModuleName>();

export function isLoaded(name: ModuleName): boolean {
  return loaded.has(name);
}

/** After a failure the next call tries again. */
export function loadModule(name: ModuleName): Promise<WebAssembly.Module> {
  const module = modules.get(name) ?? download(URLS[name]);
  modules.set(name, module);
  module.then(
    () => loaded.add(name),
    () => modules.delete(name),
  );
  return module;
}

async function download(url: string): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}
