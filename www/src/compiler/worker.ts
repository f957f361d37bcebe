/** The entry of the compiler's worker. */

import { serve } from "../workers/serve";
import { install } from "../workers/wasm";
import { Service } from "./service";

serve(new Service(), install);
