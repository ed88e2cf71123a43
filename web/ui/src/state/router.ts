import { signal } from "@preact/signals";

export const path = signal(location.pathname);
export const fragment = signal(location.hash.slice(1));

function follow(): void {
  path.value = location.pathname;
  fragment.value = location.hash.slice(1);
}

addEventListener("popstate", follow);

export function navigate(to: string, { replace = false } = {}): void {
  history[replace || to === location.pathname ? "replaceState" : "pushState"](null, "", to);
  follow();
}
