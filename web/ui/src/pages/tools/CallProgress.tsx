import { t } from "../../i18n";
import { number, percent } from "../../i18n/format";
import type { Thread } from "../../state/thread";
import { legible } from "./legible";

/** How far a running call says that it is. It is apart from its row, because every frame renders it again. */
export function CallProgress({ thread, callId }: { thread: Thread; callId: string }) {
  const notice = thread.running.value?.live?.calls?.[callId];
  if (!notice) return null;
  const [done, total] = [Number(notice.progress), Number(notice.total)];
  return (
    <div class="progress call-progress">
      {!!notice.message && <span class="hint">{legible(String(notice.message))}</span>}
      {total > 0 && <progress value={done} max={total} aria-label={t("notice.tool_progress")} />}
      <span class="hint">{total > 0 ? percent(Math.min(done / total, 1)) : number(done)}</span>
    </div>
  );
}
