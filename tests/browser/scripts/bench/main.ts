/** Measures the built page, and prints the tables as Markdown. Name some to get only those. */

import { openSite } from "../../support/site";
import { printDownloads } from "./download";
import { printKeystrokes } from "./keystrokes";

const TABLES = { download: printDownloads, keystrokes: printKeystrokes };

const wanted = process.argv.slice(2);
const unknown = wanted.find((name) => !(name in TABLES));
if (unknown) throw new Error(`There is no table ${unknown}; there are ${Object.keys(TABLES).join(", ")}.`);

const site = await openSite();
try {
  for (const [name, print] of Object.entries(TABLES)) {
    if (wanted.length > 0 && !wanted.includes(name)) continue;
    await print(site);
    console.log();
  }
} finally {
  await site.close();
}
