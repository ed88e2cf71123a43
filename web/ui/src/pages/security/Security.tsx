import { RefreshCw, ScrollText } from "lucide-preact";
import { api } from "../../api/http";
import type { Schema } from "../../api/types";
import { Badge, type Tone } from "../../components/Badge";
import { Button } from "../../components/Button";
import { Callout, ProblemNote } from "../../components/Callout";
import { EmptyCard, Loading } from "../../components/Empty";
import { useAction, useLoaded } from "../../components/hooks";
import { TitledRow } from "../../components/Rows";
import { useOlder } from "../../components/useOlder";
import { t } from "../../i18n";
import { named } from "../../i18n/explain";
import { Column, Page, Section } from "../../shell/Page";
import { Origin, useNames } from "../autonomy/Origin";

const PAGE_SIZE = 50;
const TONES: Record<string, Tone> = { allow: "accent", ask: "warning", deny: "danger" };

const page = (before?: string) => api.get("/security/events", { query: { limit: PAGE_SIZE, before } });

export function Security() {
  const { value, problem, reload } = useLoaded(() => page());
  const refresh = useAction();
  const again = (
    <Button icon={RefreshCw} busy={refresh.busy} onClick={() => refresh.run(reload)}>
      {t("provider.refresh")}
    </Button>
  );
  return (
    <Page title={t("security.title")}>
      <Column>
        <ProblemNote problem={problem} />
        {value ? (
          <>
            <Section title={t("sandbox.title")} hint={t("sandbox.hint")} actions={again}>
              <Sandbox {...value} />
            </Section>
            <Events key={value.events[0]?.id} newest={value.events} />
          </>
        ) : (
          !problem && <Loading />
        )}
      </Column>
    </Page>
  );
}

function Sandbox({ sandbox: { status, reason }, sandboxMode }: Schema["SecurityEvents"]) {
  const isActive = status === "active";
  return (
    <>
      <div class="card rows">
        <TitledRow title={t("sandbox.commands")} hint={named(`sandbox.${status}`, sandboxMode)}>
          <Badge tone={isActive ? "success" : "danger"}>{t(`sandbox.${status}`)}</Badge>
        </TitledRow>
      </div>
      {reason && <Callout tone="warning">{named("sandboxRemedy", reason)}</Callout>}
    </>
  );
}

function Events({ newest }: { newest: Schema["GateEvent"][] }) {
  const { entries: events, more } = useOlder(newest, PAGE_SIZE, async (before) => (await page(before)).events);
  const names = useNames();
  return (
    <Section title={t("events.title")} hint={t("events.hint")}>
      {!events.length && <EmptyCard icon={ScrollText} text={t("events.empty")} />}
      <ul class="card rows">
        {events.map((event) => (
          <li key={event.id} class="row record">
            <div>
              <p>
                <code class="call inline">{event.tool}</code> {named("reason", event.reason)}
              </p>
              <p class="hint">
                <Origin names={names} of={event} at={event.at} />
              </p>
            </div>
            <Badge tone={TONES[event.decision]}>{named("decision", event.decision)}</Badge>
          </li>
        ))}
      </ul>
      {more}
    </Section>
  );
}
