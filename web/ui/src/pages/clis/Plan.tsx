import { Circle, CircleCheck, CircleDot } from "lucide-preact";
import type { Notice } from "../../api/types";
import { t } from "../../i18n";

const ICONS = { pending: Circle, in_progress: CircleDot, completed: CircleCheck };

interface Entry {
  text: string;
  status: keyof typeof ICONS;
}

/** A CLI's own to-do list. */
export function Plan({ notice }: { notice: Notice }) {
  const entries = notice.entries as Entry[];
  if (!entries.length) return null;
  const done = entries.filter(({ status }) => status === "completed").length;
  return (
    <div class="card plan" role="group" aria-label={t("notice.cli_plan")}>
      <div class="cli-heading">
        <strong>{t("notice.cli_plan")}</strong>
        <span class="hint">{t("cliPlan.done", { done, count: entries.length })}</span>
      </div>
      <ul>
        {entries.map(({ text, status }) => {
          const Icon = ICONS[status];
          return (
            <li class={status}>
              <Icon role="img" aria-label={t(`cliPlan.${status}`)} />
              <span>{text}</span>
            </li>
          );
        })}
      </ul>
    </div>
  );
}
