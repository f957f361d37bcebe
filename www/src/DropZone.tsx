/** Opens the files that are dropped anywhere on the page. An image becomes a texture. */

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { dropImage } from "./preview/images";
import { openFiles } from "./state/opening";
import { readFiles } from "./state/transfer";

export function DropZone(): JSX.Element | null {
  const isOver = useSignal(false);
  useEffect(() => {
    const listening = new AbortController();
    const listen = (type: "dragover" | "dragleave" | "drop"): void => {
      const handle = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        // The editor would otherwise paste the files' text.
        event.preventDefault();
        event.stopPropagation();
        const { items, files } = event.dataTransfer;
        const isImage = [...items].every((item) => item.kind !== "file" || item.type.startsWith("image/"));
        // An image is aimed at one texture, so nothing may cover the page.
        isOver.value =
          !isImage && (type === "dragover" || (type === "dragleave" && event.relatedTarget !== null));
        if (type !== "drop") return;
        if (isImage && files[0]) dropImage(files[0], event.target);
        else void readFiles(files).then(openFiles);
      };
      addEventListener(type, handle, { capture: true, signal: listening.signal });
    };
    (["dragover", "dragleave", "drop"] as const).forEach(listen);
    return () => listening.abort();
  }, []);
  return isOver.value ? <div class="drop-zone">Drop to open. Several files make one program.</div> : null;
}
