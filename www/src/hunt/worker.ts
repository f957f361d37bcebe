/** The entry of a worker that hunts, reduces or mutates. */

import { serve } from "../workers/serve";
import { install } from "../workers/wasm";
import { HuntService } from "./service";

serve(new HuntService(), install);
