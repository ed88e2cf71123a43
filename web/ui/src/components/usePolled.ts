import { useEffect, useRef } from "preact/hooks";
import { useLoaded } from "./hooks";

const LOOK_AGAIN_AFTER = 1_000;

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

/** For work that is not announced. Each load waits for the last, so that a slow line still gets an answer through. */
export function usePolledWhile(isAtWork: boolean, { value, problem, reload }: ReturnType<typeof useLoaded>): void {
  useEffect(() => {
    if (!isAtWork) return;
    const timer = setTimeout(reload, LOOK_AGAIN_AFTER);
    return () => clearTimeout(timer);
  }, [value, problem]);
}
