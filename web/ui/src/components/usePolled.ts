import { useEffect, useRef } from "preact/hooks";
import { useLoaded } from "./hooks";

/** Loads again and again while the page is in sight, and never twice at once. */
export function usePolled<T>(everyMs: number, load: () => Promise<T>, inputs: unknown[] = []) {
  const loaded = useLoaded(load, inputs);
  const reload = useRef(loaded.reload);
  reload.current = loaded.reload;
  useEffect(() => {
    let isAsking = false;
    const timer = setInterval(async () => {
      if (document.hidden || isAsking) return;
      isAsking = true;
      await reload.current();
      isAsking = false;
    }, everyMs);
    return () => clearInterval(timer);
  }, []);
  return loaded;
}
