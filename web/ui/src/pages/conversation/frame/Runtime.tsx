import { useLayoutEffect, useState } from "preact/hooks";
import { ChevronRight } from "lucide-preact";
import { t } from "../../../i18n";
import { canChat } from "../../../state/session";
import { report } from "../../../state/toasts";
import { RunTrees } from "../../runs/RunTrees";
import { TeamButton } from "../../teams/TeamDashboard";
import { RunStrip } from "../../tools/RunStrip";
import type { Framed } from "./change";

/** What runs for the conversation. It unfolds by itself when a turn begins. */
export function Runtime({ thread, conversation }: Framed) {
  const isWorking = thread.isWorking.value;
  const [open, setOpen] = useState(isWorking);
  useLayoutEffect(() => void (isWorking && setOpen(true)), [isWorking]);
  return (
    <details class="disclosure runtime" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <ChevronRight class="chevron" />
        {t("frame.runtime")}
        {isWorking && <span class="dot working" role="img" aria-label={t("frame.running")} />}
      </summary>
      {open && (
        <div class="runtime-body">
          <Progress thread={thread} conversation={conversation} />
          <TeamButton thread={thread} />
          <RunTrees thread={thread} />
        </div>
      )}
    </details>
  );
}

/** Apart, so that a token draws nothing else of the rail again. */
function Progress({ thread, conversation }: Framed) {
  const running = thread.running.value;
  if (!running) return <p class="hint runtime-idle">{t("frame.runtimeIdle")}</p>;
  const stop = canChat.value ? () => thread.stop().catch(report) : undefined;
  return <RunStrip agentId={conversation.agentId} reply={running} onStop={stop} />;
}
