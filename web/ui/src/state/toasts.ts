import { signal } from "@preact/signals";
import { Problem } from "../api/problem";

const SHOWN_FOR = 4_000;

/** A confirmation passes by itself. A problem stays until it is dismissed. */
export const toast = signal<string | Problem | null>(null);

/** The open dialogs. A toast shows within the last, since all else is covered and takes no click. */
export const dialogs = signal<string[]>([]);

export function confirmWith(text: string): void {
  toast.value = text;
  setTimeout(() => toast.value === text && (toast.value = null), SHOWN_FOR);
}

/** For an action that has no place of its own to show a failure. */
export function report(error: unknown): void {
  const problem = Problem.from(error);
  // The login form says that, and the toast would outlast it.
  if (problem.code !== "unauthenticated") toast.value = problem;
}
