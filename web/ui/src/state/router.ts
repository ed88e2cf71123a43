import { signal } from "@preact/signals";
import { inner, outer } from "../api/base";

export const path = signal(inner(location.pathname));
export const fragment = signal(location.hash.slice(1));

function follow(): void {
  path.value = inner(location.pathname);
  fragment.value = location.hash.slice(1);
}

addEventListener("popstate", follow);

export function navigate(to: string, { replace = false } = {}): void {
  history[replace || to === path.value ? "replaceState" : "pushState"](null, "", outer(to));
  follow();
}
