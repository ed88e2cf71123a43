import { CircleCheck } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import type { Schema } from "../../api/types";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { Disclosure } from "../../components/Disclosure";
import { EmptyCard, Loading } from "../../components/Empty";
import { Facts } from "../../components/Facts";
import { usePolled } from "../../components/usePolled";
import { t } from "../../i18n";
import { dateAndTime, duration, number } from "../../i18n/format";
import { Section } from "../../shell/Page";
import { useUsernames } from "../../state/usernames";

type Report = Schema["CrashReport"];

const [PAGE, MOST] = [50, 1000];

export function Crashes() {
  const [limit, setLimit] = useState(PAGE);
  const { value, problem } = usePolled(5_000, () => api.get("/admin/crashes", { query: { limit } }), [limit]);
  return (
    <Section title={t("crashes.title")} hint={t("crashes.hint")}>
      <ProblemNote problem={problem} />
      {!value ? (
        !problem && <Loading />
      ) : value.reports.length ? (
        <CrashList reports={value.reports} />
      ) : (
        <EmptyCard icon={CircleCheck} text={t("crashes.empty")} />
      )}
      {value?.reports.length === limit && limit < MOST && (
        <div class="watch-bar">
          <Button onClick={() => setLimit(limit + PAGE)}>{t("actors.more")}</Button>
        </div>
      )}
    </Section>
  );
}

export function CrashList({ reports }: { reports: Report[] }) {
  return (
    <div class="card">
      {reports.map((report) => (
        <Disclosure
          key={report.id}
          class="crash"
          summary={
            <>
              <Badge tone={report.reason === "killed" ? "neutral" : "danger"}>{t(`exit.${report.reason}`)}</Badge>
              <span class="truncate">{[report.path, report.failures[0]?.type].filter(Boolean).join(" · ")}</span>
              <span class="hint">{dateAndTime(report.at)}</span>
            </>
          }
        >
          <Facts
            of={[
              [t("actors.path"), <code>{report.path}</code>],
              [t("actors.doing"), report.handling],
              [t("actors.uptime"), duration(report.uptimeMs)],
              [t("actors.restarts"), number(report.restarts)],
              [t("crashes.killedBy"), report.killedBy && <Username id={report.killedBy} />],
            ]}
          />
          {report.failures.map(({ type, frames }) => (
            <pre>{[type, ...frames.toReversed()].join("\n  ")}</pre>
          ))}
        </Disclosure>
      ))}
    </div>
  );
}

function Username({ id }: { id: string }) {
  return <>{useUsernames().get(id) ?? "…"}</>;
}
