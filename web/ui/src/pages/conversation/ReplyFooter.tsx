import type { ComponentChildren } from "preact";
import { Problem } from "../../api/problem";
import type { TurnMeta } from "../../api/types";
import { Badge, type Tone } from "../../components/Badge";
import { CopyButton } from "../../components/CopyButton";
import { Link } from "../../components/Link";
import { isKey, type Key, t } from "../../i18n";
import { explain, levelName } from "../../i18n/explain";
import { dollars, number } from "../../i18n/format";
import type { ShownMessage } from "../../state/frames";
import { findModel, modelLabel, modelRef } from "../../state/models";

const TONES: Partial<Record<TurnMeta["outcome"], Tone>> = { failed: "danger", stopped: "neutral" };

interface Props {
  message: ShownMessage;
  waits: boolean;
  children: ComponentChildren;
}

/** Who answers, and then how the turn went and what it cost. */
export function ReplyFooter({ message, waits, children }: Props) {
  const { content, turnMeta, live } = message;
  const source = turnMeta ?? live?.start;
  return (
    <footer class="reply-footer">
      {!turnMeta && !live?.progress && (
        <span class="activity">
          <span class="dot working" />
          {t(activityOf(message))}
        </span>
      )}
      {turnMeta && turnMeta.outcome !== "completed" && (turnMeta.outcome !== "waiting_approval" || waits) && (
        <Badge tone={TONES[turnMeta.outcome] ?? "warning"} title={whyEnded(turnMeta)}>
          {t(`outcome.${turnMeta.outcome}`)}
        </Badge>
      )}
      {source && <Answerer {...source} />}
      {turnMeta && <Effort {...turnMeta} />}
      {turnMeta && <Spending {...turnMeta} />}
      {!!turnMeta?.approvals && (
        <Link class="plain" href="/autonomy">
          {t("reply.approvals", { count: turnMeta.approvals })}
        </Link>
      )}
      {turnMeta && content && <CopyButton text={content} label={t("reply.copy")} />}
      {children}
    </footer>
  );
}

function whyEnded({ error, provider, model }: TurnMeta): string {
  const cause = error ? `${explain(new Problem(error.code, { ...error, provider, model })).text} ` : "";
  return cause + t("reply.endedEarly");
}

function activityOf({ content, thinking, toolCalls }: ShownMessage): Key {
  if (toolCalls.some(({ status }) => status === "running")) return "activity.tools";
  return content ? "activity.writing" : thinking ? "activity.thinking" : "activity.waiting";
}

function Answerer({
  provider,
  model,
  binding,
  tier,
  realModel,
}: Pick<TurnMeta, "provider" | "model" | "binding"> & { tier?: string | null; realModel?: string | null }) {
  if (!provider || !model) return null;
  const label = modelLabel({ providerId: provider, modelId: model });
  const [why, tierName] = [`binding.${binding}`, `tier.${tier}`];
  const title = [
    t("reply.answeredBy", { model: label }),
    isKey(why) && t(why),
    isKey(tierName) && t("reply.tier", { tier: t(tierName) }),
  ];
  return (
    <>
      <span class="answerer" title={title.filter(Boolean).join(" ")}>
        {label}
      </span>
      {realModel && realModel !== model && (
        <span title={t("reply.realModel", { model: realModel })}>→ {realModel}</span>
      )}
    </>
  );
}

function Effort({ effort, provider, model }: TurnMeta) {
  if (!effort?.effective) return null;
  const { requested, effective, source } = effort;
  const isSwitch = findModel(modelRef({ providerId: provider, modelId: model }))?.reasoning?.control === "switch";
  const [ran, wanted] = [levelName(effective, isSwitch), levelName(requested)];
  const setBy = t("effort.setBy", { source: t(`effortSource.${source}`) });
  const isAdjusted = requested !== effective;
  return (
    <Badge title={isAdjusted ? `${setBy} ${t("effort.notOffered", { level: wanted })}` : setBy}>
      {t("effort.chip", { level: isAdjusted ? `${wanted} → ${ran}` : ran })}
    </Badge>
  );
}

function Spending({ usage, cost }: Pick<TurnMeta, "usage" | "cost">) {
  if (!usage && !cost) return <span>{t("reply.noUsage")}</span>;
  return (
    <>
      {usage && (
        <span title={t("reply.tokensHint")}>
          {t("reply.tokens", {
            input: number(usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens),
            output: number(usage.outputTokens),
          })}
        </span>
      )}
      {!!cost?.usd && (
        <span title={t(`cost.${cost.source}`)}>{(cost.source === "estimated" ? "~" : "") + dollars(cost.usd)}</span>
      )}
    </>
  );
}
