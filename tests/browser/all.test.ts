/** Runs every browser test in one process, so that they share one browser. */

import "./editing";
import "./pointing";
import "./passes";
import "./panels";
import "./running";
import "./files";
import "./markup";
import "./drafts";
import "./links";
import "./worker";
import "./threejs";
import "./limits";
import "./layout";
import "./assist";
import "./languages";
import "./teaching";
import "./hunting";
import "./package";
import "./finding";
import "./offline";
import "./access";
import "./memory";
