import { RefreshCw, ScrollText } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import type { Schema } from "../../api/types";
import { Badge, type Tone } from "../../components/Badge";
import { Button } from "../../components/Button";
import { Callout, ProblemNote } from "../../components/Callout";
import { Empty, Loading } from "../../components/Empty";
import { useAction, useLoaded } from "../../components/hooks";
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
        <div class="row">
          <div>
            <strong>{t("sandbox.commands")}</strong>
            <p class="hint">{named(`sandbox.${status}`, sandboxMode)}</p>
          </div>
          <Badge tone={isActive ? "success" : "danger"}>{t(`sandbox.${status}`)}</Badge>
        </div>
      </div>
      {reason && <Callout tone="warning">{named("sandboxRemedy", reason)}</Callout>}
    </>
  );
}

function Events({ newest }: { newest: Schema["GateEvent"][] }) {
  const [pages, setPages] = useState([newest]);
  const names = useNames();
  const more = useAction();
  const events = pages.flat();
  const loadMore = async () => setPages([...pages, (await page(events.at(-1)?.id)).events]);
  return (
    <Section title={t("events.title")} hint={t("events.hint")}>
      {!events.length && (
        <div class="card">
          <Empty icon={ScrollText} text={t("events.empty")} />
        </div>
      )}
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
      <ProblemNote problem={more.problem} />
      {pages.at(-1)?.length === PAGE_SIZE && (
        <Button variant="ghost" busy={more.busy} onClick={() => more.run(loadMore)}>
          {t("list.more")}
        </Button>
      )}
    </Section>
  );
}
