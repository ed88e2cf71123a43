// A browser may forbid or fill its storage. The page then works on, and only forgets.
const PREFIX = "eyas.";

export function recall(key: string): string | null {
  try {
    return localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

/** An empty value forgets the key. */
export function remember(key: string, value: string): void {
  try {
    if (value) localStorage.setItem(PREFIX + key, value);
    else localStorage.removeItem(PREFIX + key);
  } catch {}
}

export function forgetAll(keyPrefix: string): void {
  try {
    for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX + keyPrefix)) localStorage.removeItem(key);
  } catch {}
}
