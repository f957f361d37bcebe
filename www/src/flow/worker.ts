/** The entry of the worker that lays out graphs. The library is loaded only with it. */

import { serve } from "../workers/serve";
import { layoutService } from "./layout";

serve(layoutService);
