import { Square } from "lucide-preact";
import { IconButton, Spinner } from "../../components/Button";
import { t } from "../../i18n";
import { number } from "../../i18n/format";
import type { ShownMessage } from "../../state/frames";
import { findAgent } from "../../state/models";

export function RunStrip({
  agentId,
  reply,
  onStop,
}: {
  agentId?: string | null;
  reply: ShownMessage;
  onStop?: () => void;
}) {
  const step = reply.live?.step;
  return (
    <div class="card progress run-strip" role="group" aria-label={t("run.label")}>
      <Spinner />
      <div class="run-figures">
        <strong class="truncate">{findAgent(agentId)?.name ?? t("context.assistant")}</strong>
        {step && <span class="hint">{t("run.step", step)}</span>}
        <span class="hint">{t("run.calls", { count: number(reply.toolCalls.length) })}</span>
        {!!step?.tokens && (
          <span class="hint" title={t("run.tokensHint")}>
            {t("run.tokens", { count: number(Number(step.tokens)) })}
          </span>
        )}
      </div>
      {onStop && <IconButton class="small" icon={Square} label={t("frame.cancelRun")} onClick={onStop} />}
      {step && <progress value={Number(step.step)} max={Number(step.maxSteps)} aria-label={t("run.step", step)} />}
    </div>
  );
}
