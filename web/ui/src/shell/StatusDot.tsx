import type { Conversation } from "../api/types";
import { t } from "../i18n";

export function StatusDot({ status = "idle" }: Partial<Pick<Conversation, "status">>) {
  if (status === "idle" || status === "archived") return null;
  return <span class={`dot ${status}`} role="img" aria-label={t(`status.${status}`)} />;
}
