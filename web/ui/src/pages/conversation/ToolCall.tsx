import { Ban, Check, CircleHelp, Hand, LoaderCircle, type LucideIcon, SkipForward, X } from "lucide-preact";
import type { ToolRow } from "../../api/types";
import { Disclosure } from "../../components/Disclosure";
import { t } from "../../i18n";
import { duration } from "../../i18n/format";

const LOOKS: Record<ToolRow["status"], [LucideIcon, string]> = {
  running: [LoaderCircle, "spinner"],
  succeeded: [Check, "is-success"],
  failed: [X, "is-danger"],
  denied: [Ban, "is-danger"],
  needs_approval: [Hand, "is-warning"],
  skipped: [SkipForward, ""],
  unknown: [CircleHelp, "is-warning"],
};

export function ToolCall({ row }: { row: ToolRow }) {
  const [Icon, look] = LOOKS[row.status];
  const preview = Object.values(row.input).find((value) => typeof value === "string");
  const summary = (
    <>
      <Icon class={look} />
      <code>{row.name}</code>
      <span class="truncate">{preview?.slice(0, 200)}</span>
      <span class={row.status === "succeeded" ? "visually-hidden" : "hint"}>{t(`tool.${row.status}`)}</span>
      {row.durationMs !== null && <span class="hint">{duration(row.durationMs)}</span>}
    </>
  );
  return (
    <Disclosure class="tool-call" summary={summary}>
      <dl>
        <dt class="caption">{t("tool.input")}</dt>
        <dd>
          <pre tabindex={0}>{JSON.stringify(row.input, null, 2)}</pre>
        </dd>
        {row.output && (
          <>
            <dt class="caption">{t("tool.output")}</dt>
            <dd>
              <pre tabindex={0}>{row.output}</pre>
            </dd>
          </>
        )}
      </dl>
    </Disclosure>
  );
}
