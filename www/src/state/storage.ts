/** JSON in `localStorage`, which a browser may block, and which may be full. Nothing here throws. */

const PREFIX = "shaderlens.";

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export function read(key: string): unknown {
  return attempt((): unknown => JSON.parse(localStorage.getItem(PREFIX + key) ?? "")) ?? undefined;
}

/** Returns whether the value was stored. */
export function write(key: string, value: unknown): boolean {
  const stored = attempt(() => {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
    return true;
  });
  return stored ?? false;
}

export function remove(key: string): void {
  attempt(() => localStorage.removeItem(PREFIX + key));
}

export function keysStartingWith(start: string): string[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  return keys.filter((key) => key.startsWith(PREFIX + start)).map((key) => key.slice(PREFIX.length));
}
