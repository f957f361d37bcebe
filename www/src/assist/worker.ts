/** The entry of the editor's worker. */

import { serve } from "../workers/serve";
import { install } from "../workers/wasm";
import { assistService } from "./service";

serve(assistService, install);
