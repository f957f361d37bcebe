/** The link to what the page shows. */

import { call } from "../compiler/client";
import { latest } from "./results";
import { work } from "./workspace";

export async function linkToWork(): Promise<string> {
  const { program, view, preview, note } = work.value;
  // A shader that hangs or traps the compiler is the very one to share, so it is not compiled again here.
  const hash = latest.value && (await call("hash", [program]).catch(() => undefined));
  const fragment = await call("encodeLink", [{ program, view, preview, note, hash }]);
  return `${location.origin}${location.pathname}#${fragment}`;
}

/** HTML that shows the same in another page. A link holds no character that needs escaping there. */
export function embedding(link: string): string {
  const source = link.replace("#", "?embed#");
  return `<iframe src="${source}" title="shaderlens" width="100%" height="480"></iframe>`;
}
