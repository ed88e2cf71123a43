import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { latestOnly } from "../api/order";
import { Problem } from "../api/problem";
import { report } from "../state/toasts";

/** A failure that comes after its place has left the page is shown as a toast. */
function useOutcome() {
  const [problem, setProblem] = useState<Problem | null>(null);
  const isGone = useRef(false);
  useLayoutEffect(() => () => void (isGone.current = true), []);

  async function follow(work: () => Promise<unknown>, onDone?: () => void): Promise<void> {
    setProblem(null);
    try {
      await work();
      if (!isGone.current) onDone?.();
    } catch (error) {
      (isGone.current ? report : setProblem)(Problem.from(error));
    }
  }
  return { problem, follow };
}

/** Runs what a button or form does, one at a time, and keeps how that went. */
export function useAction() {
  const [busy, setBusy] = useState(false);
  const { problem, follow } = useOutcome();
  const running = useRef(false);

  /** `onDone` is left out once the component has gone: it would close whatever was opened since. */
  async function run(action: () => Promise<unknown>, onDone?: () => void): Promise<void> {
    if (running.current) return;
    setBusy((running.current = true));
    await follow(action, onDone);
    setBusy((running.current = false));
  }
  return { busy, problem, run };
}

/** For controls that save as they change. Unlike an action, a change is never dropped because another is under way. */
export function useChanges() {
  const { problem, follow } = useOutcome();
  return { problem, apply: (change: Promise<unknown>) => void follow(() => change) };
}

/** Loads now and whenever an input changes. Only the latest answer counts. */
export function useLoaded<T>(load: () => Promise<T>, inputs: unknown[] = []) {
  const [state, setState] = useState<{ value?: T; problem?: Problem }>({});
  const [latest] = useState(latestOnly);
  const reload = () =>
    latest(
      load(),
      (value) => setState({ value }),
      (problem) => setState(({ value }) => ({ value, problem })),
    );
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
