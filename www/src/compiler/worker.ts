/** The entry of the compiler's worker. */

import initialize from "../../wasm/shaderlens_core";
import { serve } from "../workers/serve";
import { Service } from "./service";

serve((module: WebAssembly.Module) => initialize({ module_or_path: module }).then(() => new Service()));
