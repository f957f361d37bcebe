/** The wasm modules that a worker has been given. Asking for another makes the page supply it, and call again. */

import type * as CoreModule from "../../wasm/shaderlens_core";
import type * as FullModule from "../../wasm/shaderlens_full";
import { LACKS, type ModuleName, type Supply } from "./protocol";

let coreModule: typeof CoreModule | undefined;
let fullModule: typeof FullModule | undefined;

/** The full module if it is here, or else the first. The full one exports all that the first does. */
export function compilerModule(): typeof CoreModule | typeof FullModule {
  return fullModule ?? coreModule ?? lacks("core");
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
  } else if (name === "full") {
    const whole = await import("../../wasm/shaderlens_full");
    await whole.default(options);
    fullModule = whole;
  }
}
