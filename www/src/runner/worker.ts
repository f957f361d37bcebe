/** The entry of a worker that runs shaders. */

import { serve } from "../workers/serve";
import { install } from "../workers/wasm";
import { RunService } from "./service";

serve(new RunService(), install);
