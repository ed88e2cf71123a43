// A browser may forbid or fill its storage. The page then works on, and only forgets.
const PREFIX = "eyas.";

export const FILES_DATABASE = `${PREFIX}files`;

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

/** In another tab, that is. */
export function whenChangedElsewhere(key: string, follow: (value: string) => void): void {
  addEventListener("storage", (event) => event.key === PREFIX + key && follow(recall(key) ?? ""));
}

export function forgetDrafts(): void {
  try {
    indexedDB.deleteDatabase(FILES_DATABASE);
    for (const key of Object.keys(localStorage)) if (key.startsWith(`${PREFIX}draft.`)) localStorage.removeItem(key);
  } catch {}
}
