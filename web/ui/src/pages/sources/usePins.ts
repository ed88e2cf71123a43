import { useState } from "preact/hooks";
import { report } from "../../state/toasts";
import { type Framed, save } from "../conversation/frame/change";

/** A list of ids on the conversation. A tick shows at once, and quick ones are saved in their order. */
export function usePins({ thread, conversation }: Framed, field: "sourceIds" | "designIds", known: { id: string }[]) {
  const [unsaved, setUnsaved] = useState<string[] | null>(null);

  function set(ids: string[]) {
    setUnsaved(ids);
    void save(thread, { [field]: ids })
      .catch(report)
      .then(() => setUnsaved((latest) => (latest === ids ? null : latest)));
  }
  const ids: readonly string[] = unsaved ?? conversation[field];
  return [ids.filter((id) => known.some((one) => one.id === id)), set] as const;
}
