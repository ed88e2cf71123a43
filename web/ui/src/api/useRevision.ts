import { useLayoutEffect, useState } from "preact/hooks";
import { socket } from "./socket";
import type { Item } from "./types";

/** Grows with each announcement of that type, about that conversation if one is named, and when one may be missed. */
export function useRevision(of: Item["type"] | null, conversationId?: string): number {
  const [revision, setRevision] = useState(0);
  useLayoutEffect(
    () =>
      socket.listen((item) => {
        const isAboutIt = !conversationId || ("conversationId" in item && item.conversationId === conversationId);
        if (item.type === "resync" || (item.type === of && isAboutIt)) setRevision((last) => last + 1);
      }),
    [of, conversationId],
  );
  return revision;
}
