/** Components whose code is fetched when they are first shown, so that the first screen does not wait for it. */

import { signal } from "@preact/signals";
import type { ComponentType, JSX } from "preact";
import { useEffect } from "preact/hooks";

/** A component that shows nothing until `load` is done. After a failure it says so, and tries again when next shown. */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  const loaded = signal<ComponentType<Props> | "failed" | undefined>(undefined);
  return function Lazy(props: Props): JSX.Element | null {
    useEffect(() => {
      if (typeof loaded.peek() === "function") return;
      load().then(
        (component) => (loaded.value = component),
        () => (loaded.value = "failed"),
      );
    }, []);
    const Loaded = loaded.value;
    if (Loaded === "failed")
      return <p class="caption">This could not be loaded. Reload the page to try again.</p>;
    return Loaded ? <Loaded {...props} /> : null;
  };
}
