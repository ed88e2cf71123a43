import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Problem } from "../api/problem";

/** Runs what a button or form does, one at a time, and keeps how that went. */
export function useAction() {
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState<Problem | null>(null);
  const running = useRef(false);

  async function run(action: () => Promise<unknown>): Promise<void> {
    if (running.current) return;
    setBusy((running.current = true));
    setProblem(null);
    try {
      await action();
    } catch (error) {
      setProblem(Problem.from(error));
    } finally {
      setBusy((running.current = false));
    }
  }
  return { busy, problem, run };
}

/** For controls that save as they change. Unlike an action, a change is never dropped because another is under way. */
export function useChanges() {
  const [problem, setProblem] = useState<Problem | null>(null);
  function apply(change: Promise<unknown>): void {
    setProblem(null);
    change.catch((error) => setProblem(Problem.from(error)));
  }
  return { problem, apply };
}

/** Loads now and whenever an input changes. Only the latest answer counts. */
export function useLoaded<T>(load: () => Promise<T>, inputs: unknown[] = []) {
  const [state, setState] = useState<{ value?: T; problem?: Problem }>({});
  const latest = useRef(0);

  async function reload(): Promise<void> {
    const attempt = ++latest.current;
    const outcome = await load().then(
      (value) => ({ value, problem: undefined }),
      (error) => ({ problem: Problem.from(error) }),
    );
    if (attempt === latest.current) setState((old) => ({ ...old, ...outcome }));
  }
  useEffect(() => void reload(), inputs);
  return { ...state, reload };
}

export function useTitle(title: string): void {
  useLayoutEffect(() => void (document.title = `${title} · EYAS`), [title]);
}

/** A browser honours `autofocus` only once a page, and not at all under an address with a fragment. */
export function useAutofocus(): void {
  useLayoutEffect(() => document.querySelector<HTMLElement>("main [autofocus]")?.focus(), []);
}
