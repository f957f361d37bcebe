/** The bar at the top of the page. */

import type { JSX } from "preact";
import { theme } from "../state/preferences";
import { IconButton } from "../widgets/Icon";
import { ExamplesMenu, FileMenu } from "./menus";
import { OptionsMenu } from "./OptionsMenu";
import { ShareMenu } from "./ShareMenu";

export function Header(): JSX.Element {
  return (
    <header class="header">
      <h1 aria-label="shaderlens">
        <img src="icon.svg" alt="" width={20} height={20} />
        <span class="wide-only">shaderlens</span>
      </h1>
      <ExamplesMenu />
      <FileMenu />
      <OptionsMenu />
      <span class="spacer" />
      <IconButton icon="theme" label="Switch between light and dark" onClick={switchTheme} />
      <ShareMenu />
    </header>
  );
}

/** Coming back to the system's theme means following it again. */
function switchTheme(): void {
  const opposite = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
  theme.value = theme.value === opposite ? "system" : opposite;
}
