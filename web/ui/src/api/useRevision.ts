import { useLayoutEffect, useState } from "preact/hooks";
import { socket } from "./socket";
import type { Item } from "./types";

/** Grows with each announcement of that type, and whenever one may have been missed. */
export function useRevision(of: Item["type"]): number {
  const [revision, setRevision] = useState(0);
  useLayoutEffect(
    () => socket.listen(({ type }) => (type === of || type === "resync") && setRevision((last) => last + 1)),
    [],
  );
  return revision;
}
