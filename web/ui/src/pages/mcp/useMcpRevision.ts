import { useLayoutEffect, useState } from "preact/hooks";
import { socket } from "../../api/socket";

/** Grows whenever a server, its state or its tools may have changed. */
export function useMcpRevision(): number {
  const [revision, setRevision] = useState(0);
  useLayoutEffect(
    () => socket.listen(({ type }) => (type === "mcp" || type === "resync") && setRevision((last) => last + 1)),
    [],
  );
  return revision;
}
