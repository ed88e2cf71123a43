import type { Conversation } from "../../../api/types";
import { Badge, type Tone } from "../../../components/Badge";
import { t } from "../../../i18n";
import { named } from "../../../i18n/explain";
import type { Framed } from "./change";

export function statusName(status: Conversation["status"]): string {
  return t(status === "idle" ? "frame.idle" : status === "archived" ? "list.archived" : `status.${status}`);
}

export function Status({ status }: Pick<Conversation, "status">) {
  const tone: Tone = status === "working" ? "accent" : status.startsWith("waiting") ? "warning" : "neutral";
  return (
    <span class={`top-status ${status}`}>
      <Badge tone={tone}>{statusName(status)}</Badge>
    </span>
  );
}

/** How it works, where that is not the plain way, and what triage made of the last message. */
export function ModeBadges({ thread, conversation: { mode } }: Framed) {
  const tier = thread.messages.value.findLast((message) => message.turnMeta)?.turnMeta?.tier;
  return (
    <>
      {mode !== "simple" && (
        <Badge tone="accent" title={t(`modeHint.${mode}`)}>
          {t(`mode.${mode}`)}
        </Badge>
      )}
      {tier && <Badge title={t("frame.complexity")}>{named("tier", tier)}</Badge>}
    </>
  );
}
