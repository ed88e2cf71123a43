import { ChevronLeft, ChevronRight } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { api } from "../../api/http";
import type { Message } from "../../api/types";
import { IconButton } from "../../components/Button";
import { t } from "../../i18n";
import { canChat } from "../../state/session";
import type { Thread } from "../../state/thread";
import { report } from "../../state/toasts";
import { MESSAGE, pathOf } from "./paths";

/** The arrow that was pressed goes with its message, and hands the focus on to the next version's. */
let pressed: { id: string; step: number } | null = null;

export function Versions({ thread, message }: { thread: Thread; message: Message }) {
  const group = useRef<HTMLDivElement>(null);
  const ids = thread.versions.value.get(message.id);
  useLayoutEffect(() => {
    if (pressed?.id !== message.id || !group.current) return;
    group.current.querySelectorAll("button")[pressed.step < 0 ? 0 : 1]?.focus();
    pressed = null;
  }, [ids]);
  if (!ids) return null;
  const at = ids.indexOf(message.id);

  function arrow(step: -1 | 1) {
    const id = canChat.value && !thread.isWorking.value ? ids?.[at + step] : undefined;
    function select() {
      if (!id) return;
      pressed = { id, step };
      api.post(`${MESSAGE}/select`, { path: pathOf({ thread, message: { id } }) }).catch(report);
    }
    return (
      <IconButton
        class="small"
        icon={step < 0 ? ChevronLeft : ChevronRight}
        label={t(step < 0 ? "branch.previous" : "branch.next")}
        aria-disabled={!id}
        onClick={select}
      />
    );
  }

  return (
    <div ref={group} class="versions" role="group" aria-label={t("branch.version", { at: at + 1, of: ids.length })}>
      {arrow(-1)}
      {`${at + 1} / ${ids.length}`}
      {arrow(1)}
    </div>
  );
}
