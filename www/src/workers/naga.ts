/** Lets the full module call naga's. The page and the npm package share this. */

import type * as FullModule from "../../wasm/shaderlens_full.js";
import type * as NagaModule from "../../wasm/shaderlens_naga.js";

export function connectNaga(full: typeof FullModule, naga: typeof NagaModule): void {
  full.setTranslator((method, request): unknown => {
    try {
      return naga[method](request);
    } catch (error) {
      // After a panic or a trap its memory cannot be trusted.
      naga.__wbg_reset_state();
      throw error;
    }
  });
}
