import { ScrollText } from "lucide-preact";
import { api } from "../../api/http";
import type { Schema } from "../../api/types";
import { Badge, type Tone } from "../../components/Badge";
import { ProblemNote } from "../../components/Callout";
import { EmptyCard } from "../../components/Empty";
import { useLoaded } from "../../components/hooks";
import { useOlder } from "../../components/useOlder";
import { t } from "../../i18n";
import { privacyTypeName } from "../../i18n/explain";
import { dateAndTime, number } from "../../i18n/format";
import { Section } from "../../shell/Page";
import { modelLabel } from "../../state/models";
import { useUsernames } from "../../state/usernames";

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
  const users = useUsernames();
  const { entries, more } = useOlder(newest.value ?? [], PAGE_SIZE, page);

  return (
    <Section title={t("audit.title")} hint={t("audit.hint")}>
      {newest.value?.length === 0 && <EmptyCard icon={ScrollText} text={t("audit.empty")} />}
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
                {[dateAndTime(at), users.get(userId), modelLabel({ providerId: provider, modelId: model })]
                  .filter(Boolean)
                  .join(" · ")}
              </p>
            </div>
            <Badge tone={TONES[event]}>{t(`audit.${event}`)}</Badge>
          </li>
        ))}
      </ul>
      <ProblemNote problem={newest.problem} />
      {more}
    </Section>
  );
}
