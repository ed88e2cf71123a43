// Behind a proxy the page may be under a sub-path. Its scripts are always in `<base>/assets/`.
const BASE = new URL("..", import.meta.url).pathname.slice(0, -1);

/** One of the daemon's paths, as the browser has to ask for it. */
export const outer = (path: string): string => (path.startsWith("/") ? BASE + path : path);

export const inner = (path: string): string =>
  `${path}/`.startsWith(`${BASE}/`) ? path.slice(BASE.length) || "/" : path;

export const socketAddress = location.origin.replace(/^http/, "ws") + outer("/ws");
