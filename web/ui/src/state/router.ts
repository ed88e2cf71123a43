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
  if (replace || to === path.value) history.replaceState(history.state, "", outer(to));
  else history.pushState({ isWithin: true }, "", outer(to));
  follow();
}
