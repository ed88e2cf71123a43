import { signal } from "@preact/signals";
import { Problem } from "../api/problem";

const SHOWN_FOR = 4_000;

/** A confirmation passes by itself. A problem stays until it is dismissed. */
export const toast = signal<string | Problem | null>(null);

export function confirmWith(text: string): void {
  toast.value = text;
  setTimeout(() => toast.value === text && (toast.value = null), SHOWN_FOR);
}

/** For an action that has no place of its own to show a failure. */
export function report(error: unknown): void {
  toast.value = Problem.from(error);
}
