import { ScrollText } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import type { Schema } from "../../api/types";
import { Badge, type Tone } from "../../components/Badge";
import { Button } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { Empty } from "../../components/Empty";
import { useAction, useLoaded } from "../../components/hooks";
import { t } from "../../i18n";
import { privacyTypeName } from "../../i18n/explain";
import { dateAndTime, number } from "../../i18n/format";
import { Section } from "../../shell/Page";
import { modelLabel } from "../../state/models";

type Entry = Schema["AuditEntry"];

const PAGE_SIZE = 20;
const TONES: Record<Entry["event"], Tone> = {
  "privacy.inbound_refused": "danger",
  "privacy.inbound_masked": "accent",
  "privacy.masked": "accent",
  "privacy.warned": "warning",
};

const page = async (before?: string) =>
  (await api.get("/privacy/audit", { query: { limit: PAGE_SIZE, before } })).entries;

export function AuditTrail() {
  const newest = useLoaded(() => page());
  const users = useLoaded(() => api.get("/users")).value?.users;
  const [older, setOlder] = useState<Entry[][]>([]);
  const more = useAction();
  const pages = [newest.value ?? [], ...older];
  const entries = pages.flat();

  return (
    <Section title={t("audit.title")} hint={t("audit.hint")}>
      {newest.value?.length === 0 && (
        <div class="card">
          <Empty icon={ScrollText} text={t("audit.empty")} />
        </div>
      )}
      <ul class="card rows">
        {entries.map(({ id, at, event, userId, provider, model, types }) => (
          <li key={id} class="row">
            <div>
              <strong>
                {Object.entries(types)
                  .map(([type, count]) => `${privacyTypeName(type)} ×\u00a0${number(count)}`)
                  .join(", ")}
              </strong>
              <p class="hint">
                {[
                  dateAndTime(at),
                  users?.find((user) => user.id === userId)?.username,
                  modelLabel({ providerId: provider, modelId: model }),
                ]
                  .filter(Boolean)
                  .join(" · ")}
              </p>
            </div>
            <Badge tone={TONES[event]}>{t(`audit.${event}`)}</Badge>
          </li>
        ))}
      </ul>
      <ProblemNote problem={newest.problem ?? more.problem} />
      {pages.at(-1)?.length === PAGE_SIZE && (
        <Button
          variant="ghost"
          busy={more.busy}
          onClick={() => more.run(async () => setOlder([...older, await page(entries.at(-1)?.id)]))}
        >
          {t("list.more")}
        </Button>
      )}
    </Section>
  );
}
