import { api } from "../../api/http";
import type { Schema } from "../../api/types";
import { Badge, type Tone } from "../../components/Badge";
import { Callout, ProblemNote } from "../../components/Callout";
import { useChanges } from "../../components/hooks";
import { Link } from "../../components/Link";
import { SwitchRow } from "../../components/Rows";
import { t } from "../../i18n";
import { bytes, dateAndTime, number } from "../../i18n/format";
import { Section } from "../../shell/Page";
import { canChat, isAdmin } from "../../state/session";

type Status = Schema["MemoryStatus"];

const TONES: Record<string, Tone> = {
  ready: "success",
  downloading: "accent",
  loading: "accent",
  unavailable: "danger",
};

/** What writes notes, and what finds them. */
export function Workings({ status, onChanged }: { status: Status; onChanged: () => Promise<void> }) {
  const { enabled, hasModel, hasLocalModel } = status.capture;
  const { problem, apply } = useChanges();
  return (
    <Section title={t("memory.workings")} hint={t("memory.workingsHint")}>
      <div class="card rows">
        <SwitchRow
          label={t("capture.title")}
          hint={
            <>
              {t("capture.hint")} {enabled && hasModel && !hasLocalModel && t("capture.noLocalModel")}
            </>
          }
          checked={enabled}
          disabled={!canChat.value}
          onChange={(capture) => apply(api.put("/memory/settings", { body: { capture } }).then(onChanged))}
        />
        <Embedding {...status} />
      </div>
      <ProblemNote problem={problem} />
      {enabled && !hasModel && (
        <Callout tone="warning" quiet>
          {t("capture.noModel")}{" "}
          {isAdmin.value ? <Link href="/providers/routing">{t("capture.openTiers")}</Link> : t("problem.askAdmin")}
        </Callout>
      )}
    </Section>
  );
}

function Embedding({ embedding: { state, doneBytes, totalBytes, detail, retryAt }, unembedded }: Status) {
  return (
    <div class="row">
      <div>
        <strong>{t("embedding.title")}</strong>
        <p class="hint">
          {t(`embeddingHint.${state}`)} {retryAt && t("embedding.retry", { time: dateAndTime(retryAt) })}{" "}
          {state === "ready" && unembedded > 0 && t("embedding.left", { count: number(unembedded) })}
        </p>
        {detail && <code class="hint">{detail}</code>}
        {totalBytes > 0 && (
          <div class="progress download">
            <progress value={doneBytes} max={totalBytes} aria-label={t("embedding.downloading")} />
            <span class="hint">{t("reply.progress", { done: bytes(doneBytes), total: bytes(totalBytes) })}</span>
          </div>
        )}
      </div>
      <Badge tone={TONES[state]}>{t(`embedding.${state}`)}</Badge>
    </div>
  );
}
