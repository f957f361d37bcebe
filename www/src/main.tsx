/** The page's entry. `docs/page.md` has a map of what it starts. */

import { render } from "preact";
import { App } from "./App";
import { findWithKey } from "./find/opening";
import { stepWithKey } from "./panes/PassesPane";
import { keepSaving } from "./state/autosave";
import { keepCommand } from "./state/command";
import { keepChecking } from "./state/marks";
import { keepOffline } from "./state/offline";
import { followAddress } from "./state/opening";
import { keepDrawing } from "./state/pictures";
import { theme } from "./state/preferences";
import { keepCompiling } from "./state/results";
import { keepSubject } from "./state/subject";
import { keepInspecting } from "./state/values";
import "./styles/theme.css";
import "./styles/widgets.css";
import "./styles/layout.css";
import "./styles/check.css";
import "./styles/preview.css";
import "./styles/flow.css";
import "./styles/panes.css";
import "./styles/chart.css";

theme.subscribe((chosen) => (document.documentElement.dataset.theme = chosen));
addEventListener("keydown", (event) => event.target === document.body && stepWithKey(event));
addEventListener("keydown", findWithKey);

followAddress();
keepCompiling();
keepSaving();
keepSubject();
keepChecking();
keepDrawing();
keepInspecting();
keepCommand();
keepOffline();
render(<App />, document.body);
