/** The bar at the top of the page. */

import type { JSX } from "preact";
import { LessonsMenu } from "../lessons/LessonsMenu";
import { linkToWork } from "../state/link";
import { messageOf, warn } from "../state/notices";
import { theme } from "../state/preferences";
import { Icon, IconButton } from "../widgets/Icon";
import { lazy } from "../widgets/lazy";
import { Popover } from "../widgets/Popover";
import { ExamplesMenu, FileMenu } from "./menus";
import { OptionsMenu } from "./OptionsMenu";
import { ShareMenu } from "./ShareMenu";

const ReportForm = lazy(async () => (await import("../hunt/ReportForm")).ReportForm);

export function Header(): JSX.Element {
  return (
    <header class="header">
      <h1 aria-label="shaderlens">
        <img src="icon.svg" alt="" width={20} height={20} />
        <span class="wide-only">shaderlens</span>
      </h1>
      <ExamplesMenu />
      <LessonsMenu />
      <FileMenu />
      <OptionsMenu />
      <span class="spacer" />
      <Popover
        label="Report a bug"
        button={[<Icon name="bug" />, <span class="wide-only">Report a bug</span>]}
      >
        {() => <ReportForm />}
      </Popover>
      <IconButton icon="theme" label="Switch between light and dark" onClick={switchTheme} />
      <ShareMenu />
    </header>
  );
}

export function EmbeddedHeader(): JSX.Element {
  const openWhole = (): void => {
    linkToWork().then(
      (link) => open(link, "_blank", "noopener"),
      (error: unknown) => warn("share", `There is no link: ${messageOf(error)}.`),
    );
  };
  return (
    <header class="header embedded">
      <h1>
        <img src="icon.svg" alt="" width={16} height={16} />
        shaderlens
      </h1>
      <span class="spacer" />
      <button class="button" onClick={openWhole}>
        Open in a tab
      </button>
    </header>
  );
}

/** Coming back to the system's theme means following it again. */
function switchTheme(): void {
  const opposite = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
  theme.value = theme.value === opposite ? "system" : opposite;
}
