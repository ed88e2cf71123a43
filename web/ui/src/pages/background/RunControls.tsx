// A conversation's background run: the button that starts one, and the line that says how it stands.
import { Play } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Conversation } from "../../api/types";
import { Button, Spinner } from "../../components/Button";
import { t } from "../../i18n";
import { colleagues, findAgent } from "../../state/models";
import { canChat } from "../../state/session";
import { RunDialog, stopRun } from "./RunDialog";
import { causeOf, isOpen, RunState } from "./RunState";

export function canRun({ parentId, status, run }: Conversation): boolean {
  return !parentId && status === "idle" && !isOpen(run) && colleagues().length > 0;
}

export function RunButton({ conversation }: { conversation: Conversation }) {
  const [isAsking, setAsking] = useState(false);
  if (conversation.parentId || !colleagues().length) return null;
  return (
    <>
      <Button
        variant="ghost"
        class="picker run-button"
        icon={Play}
        title={t("run.title")}
        disabled={!canRun(conversation)}
        onClick={() => setAsking(true)}
      >
        {t("run.start")}
      </Button>
      {isAsking && <RunDialog card={conversation} onClose={() => setAsking(false)} />}
    </>
  );
}

export function RunLine({ conversation }: { conversation: Conversation }) {
  const { run, status } = conversation;
  if (!run || (!isOpen(run) && (!run.code || status !== "idle"))) return null;
  const name = findAgent(run.agentId)?.name ?? t("run.agent");
  return (
    <div class="run-line" role="status" aria-label={t("run.background")}>
      {run.state === "running" ? <Spinner /> : <RunState run={run} />}
      <p class="hint">{run.state === "running" ? t("run.working", { name }) : (causeOf(run) ?? name)}</p>
      {isOpen(run) && canChat.value && (
        <Button variant="ghost" class="small" onClick={() => stopRun(conversation)}>
          {t("run.stop")}
        </Button>
      )}
    </div>
  );
}
