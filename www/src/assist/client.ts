/** Asks the compiler about a place in the editor's text. */

import { activeIndex, files, options, readingOf } from "../state/workspace";
import { connect } from "../workers/connect";
import type { assistService, Place } from "./service";

type Service = typeof assistService;

const call = connect<Service>(
  "the editor's help",
  () => new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }),
  () => "full",
);

/** A failure is only a lack of help. Whatever caused it fails the compile too, which says so. */
export async function ask<Method extends keyof Service>(
  method: Method,
  offset: number,
): Promise<ReturnType<Service[Method]> | undefined> {
  const program = { files: [...files.value], options: readingOf(options.value) };
  const place: Place = [program, activeIndex.value, offset];
  return call(method, place as Parameters<Service[Method]>).catch(() => undefined);
}
