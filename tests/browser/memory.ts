import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { visit } from "./support/harness";
import type { Playground } from "./support/Playground";
import { fragment } from "./support/shaders";

/** Runs in a worker. A view of the wasm's memory is made for each string that it hands over. */
const WATCH_MEMORY = `{
  const decode = TextDecoder.prototype.decode;
  TextDecoder.prototype.decode = function (bytes) {
    self.wasmBytes = bytes?.buffer.byteLength ?? self.wasmBytes;
    return decode.call(this, bytes);
  };
}`;

/**
 * Pastes and deletes by turns, with an error every other time. Each edit is compiled and shown before the next. Typing
 * would also fill the browser's own undo stack, which holds on to the text of its last thousand steps.
 */
async function edit(page: Playground, count: number): Promise<void> {
  await page.editor.evaluate(async (editor, edits) => {
    const main = document.querySelector("main") ?? document.body;
    for (let done = 0; done < edits; done++) {
      const answered = new Promise<void>((resolve) => {
        new MutationObserver((_, observer) => {
          if (main.ariaBusy === "true") return;
          observer.disconnect();
          resolve();
        }).observe(main, { attributeFilter: ["aria-busy"] });
      });
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", done % 4 ? "+" : "7");
      editor.dispatchEvent(
        done % 2
          ? new KeyboardEvent("keydown", { key: "Backspace" })
          : new ClipboardEvent("paste", { clipboardData }),
      );
      await answered;
    }
  }, count);
}

describe("a thousand edits", () => {
  test("leave the page's heap, its elements and the compiler's memory as they were", async () => {
    const page = await visit(undefined, { viewport: { width: 1100, height: 400 } });
    await page.paste(fragment("color = vec4(x * 0.5);"));
    await page.press("ArrowUp", "ArrowUp", "End", "ArrowLeft", "ArrowLeft");
    // The check brings the full module, which then takes over the compiles.
    await page.passes.getByText(/^Same results/).waitFor();
    const compiler = page.compiler();
    await compiler.evaluate(WATCH_MEMORY);
    const devtools = await page.page.context().newCDPSession(page.page);
    const measure = async (): Promise<{ heap: number; nodes: number; listeners: number; wasm: number }> => {
      await page.passes.getByText(/^Same results/).waitFor();
      await devtools.send("HeapProfiler.collectGarbage");
      const { usedSize: heap } = await devtools.send("Runtime.getHeapUsage");
      const { nodes, jsEventListeners: listeners } = await devtools.send("Memory.getDOMCounters");
      return { heap, nodes, listeners, wasm: await compiler.evaluate<number>("wasmBytes") };
    };

    await edit(page, 200);
    const before = await measure();
    await edit(page, 1_000);
    const after = await measure();
    const report = JSON.stringify({ before, after });
    assert.equal(after.wasm, before.wasm, report);
    assert.ok(after.nodes < before.nodes + 100 && after.listeners < before.listeners + 20, report);
    // Code that the browser has optimised meanwhile is on the heap too. Keeping each answer would add several times this.
    assert.ok(after.heap < before.heap + 1_500_000, report);
  });
});
