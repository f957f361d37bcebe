/**
 * Installs the service worker that keeps the whole site for use offline. A new release waits beside the old one until
 * the visitor asks for it, or has closed every tab, so that a page never mixes the files of two.
 */

import { effect } from "@preact/signals";
import { notify } from "./notices";
import { isBusy } from "./results";

/** Milliseconds between looks for a new release, in a tab that stays open. */
const LOOK_EVERY = 60 * 60 * 1000;

/** Starts once the first shader is shown, as the worker fetches what the first screen did without. */
export function keepOffline(): void {
  // There is none on a development server, over plain HTTP, or where the browser blocks storage.
  if (import.meta.env.DEV || !("serviceWorker" in navigator)) return;
  const stop = effect(() => {
    if (isBusy.value) return;
    stop();
    install().catch(() => undefined);
  });
}

async function install(): Promise<void> {
  const workers = navigator.serviceWorker;
  let isControlled = workers.controller !== null;
  workers.addEventListener("controllerchange", () => {
    // The old release's files are gone, so every tab goes on in the new one. Leaving saves its work.
    if (isControlled) location.reload();
    isControlled = true;
  });
  const registration = await workers.register("sw.js");
  const offer = (): void => {
    if (!registration.waiting || !isControlled) return;
    notify({
      topic: "release",
      text: "A new release of shaderlens is ready. Your work stays as it is.",
      stays: true,
      action: { label: "Reload", run: () => registration.waiting?.postMessage({ type: "SKIP_WAITING" }) },
    });
  };
  const watch = (): void => registration.installing?.addEventListener("statechange", offer);
  registration.addEventListener("updatefound", watch);
  watch();
  offer();
  setInterval(() => void registration.update().catch(() => undefined), LOOK_EVERY);
}
