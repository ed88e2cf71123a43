import type { Conversation } from "../../api/types";
import { Badge, type Tone } from "../../components/Badge";
import { isKey, t } from "../../i18n";
import { named } from "../../i18n/explain";
import { dateAndTime } from "../../i18n/format";

export type Run = NonNullable<Conversation["run"]>;

const TONES: Record<Run["state"], Tone> = {
  queued: "neutral",
  running: "accent",
  waiting_approval: "warning",
  retrying: "warning",
  completed: "success",
  failed: "danger",
  stopped: "neutral",
  skipped: "neutral",
};

export function isOpen(run: Run | null): boolean {
  return !!run && ["queued", "running", "waiting_approval", "retrying"].includes(run.state);
}

/** Why it waits or ended unfinished, where there is more to say than its state. */
export function causeOf({ code, retryAt }: Run): string | undefined {
  if (retryAt) return t("run.retryAt", { time: dateAndTime(retryAt) });
  if (!code) return undefined;
  return named(["runEnd", "reason"].find((group) => isKey(`${group}.${code}`)) ?? "error", code);
}

export function RunState({ run }: { run: Run }) {
  return (
    <Badge tone={TONES[run.state]} title={causeOf(run)}>
      {t(`runState.${run.state}`)}
    </Badge>
  );
}
