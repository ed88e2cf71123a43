import { useLayoutEffect } from "preact/hooks";
import { socket } from "../../../api/socket";
import { useLoaded } from "../../../components/hooks";

/** Loads again whenever a note or an activity of the conversation changes, in whichever tab. */
export function useRailData<T>(conversationId: string, load: () => Promise<T>, inputs: unknown[]) {
  const loaded = useLoaded(load, inputs);
  useLayoutEffect(
    () =>
      socket.listen((item) => {
        if (item.type === "resync" || (item.type === "rail" && item.conversationId === conversationId))
          void loaded.reload();
      }),
    inputs,
  );
  return loaded;
}
