import { useState } from "preact/hooks";

/** What was typed over the stored values. `saved` forgets it, unless more was typed while it was being saved. */
export function useEdits<T>() {
  const [edited, setEdited] = useState<T | null>(null);
  return { edited, setEdited, saved: () => setEdited((now) => (now === edited ? null : now)) };
}
