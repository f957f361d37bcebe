/** The wasm modules that a worker has been given. Asking for another makes the page supply it, and call again. */

import type * as FullModule from "../../wasm/shaderlens_full";
import { connectNaga } from "./naga";
import { LACKS, type ModuleName, type Supply } from "./protocol";

/** What the first module has of the full one. Both make it from the same source. */
type Core = Pick<typeof FullModule, "availablePasses" | "catalog" | "commandLine" | "newCompiler">;
type Links = Pick<typeof FullModule, "decodeLink">;

let coreModule: Core | undefined;
let linkModule: Links | undefined;
let fullModule: typeof FullModule | undefined;

/** The full module if it is here, or else the first. */
export function compilerModule(): Core {
  return fullModule ?? coreModule ?? lacks("core");
}

export function links(): Links {
  return fullModule ?? linkModule ?? lacks("link");
}

export function full(): typeof FullModule {
  return fullModule ?? lacks("full");
}

function lacks(name: ModuleName): never {
  throw Object.assign(new Error(name), { name: LACKS });
}

export async function install({ name, module }: Supply): Promise<void> {
  const options = { module_or_path: module };
  if (name === "core") {
    const core = await import("../../wasm/shaderlens_core");
    await core.default(options);
    coreModule = core;
  } else if (name === "link") {
    const link = await import("../../wasm/shaderlens_link");
    await link.default(options);
    linkModule = link;
  } else if (name === "full") {
    const whole = await import("../../wasm/shaderlens_full");
    await whole.default(options);
    fullModule = whole;
  } else {
    const naga = await import("../../wasm/shaderlens_naga");
    await naga.default(options);
    connectNaga(full(), naga);
  }
}
