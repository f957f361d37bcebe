/** The entry of a worker that runs shaders. */

import initialize from "../../wasm/shaderlens_run";
import { serve } from "../workers/serve";
import { RunService } from "./service";

serve((module: WebAssembly.Module) => initialize({ module_or_path: module }).then(() => new RunService()));
