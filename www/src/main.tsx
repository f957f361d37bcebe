/** The page's entry. */

import { render } from "preact";

render(<h1>shaderlens</h1>, document.body);
