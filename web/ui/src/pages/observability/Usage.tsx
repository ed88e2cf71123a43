import { ChartColumn } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import type { Schema } from "../../api/types";
import { ProblemNote } from "../../components/Callout";
import { BarChart, ColumnChart } from "../../components/Charts";
import { Disclosure } from "../../components/Disclosure";
import { Empty, Loading } from "../../components/Empty";
import { Totals } from "../../components/Facts";
import { Choice } from "../../components/Form";
import { Table } from "../../components/Table";
import { usePolled } from "../../components/usePolled";
import { t } from "../../i18n";
import { day, dollars, duration, number, percent } from "../../i18n/format";
import { Section } from "../../shell/Page";
import { modelLabel, providerName } from "../../state/models";
import { isAdmin } from "../../state/session";
import { allTokens, daily, type Figures, known, purposeName, whole } from "./figures";
import { POLL_EVERY, scope, ScopeBar, type Usernames, useUsernames } from "./scope";

type Report = Schema["UsageReport"];
type Row = [label: string, Figures];
type Facet = "model" | "provider" | "purpose" | "user";

const PLOTTED = 8;

const compact = (value: number) => number(value, { notation: "compact" });
const milliseconds = (value: number) => duration(Math.round(value));

const measures = (): [title: string, value: (of: Figures) => number | null, format: typeof whole][] => [
  [t("analysis.cost"), ({ usd }) => usd, dollars],
  [t("usage.tokens"), allTokens, compact],
  [t("analysis.calls"), ({ calls }) => calls, whole],
];

export function Usage() {
  const query = scope();
  const names = useUsernames();
  const { value, problem } = usePolled(
    POLL_EVERY,
    () => api.get("/observability/usage", { query }),
    Object.values(query),
  );
  return (
    <>
      <Section title={t("analysis.overview")} hint={t(isAdmin.value ? "analysis.overviewHint" : "usage.ownHint")}>
        <ScopeBar names={names} />
        <ProblemNote problem={problem} />
        {!value ? (
          !problem && <Loading />
        ) : value.total ? (
          <Overview total={value.total} />
        ) : (
          <div class="card">
            <Empty icon={ChartColumn} text={t("analysis.empty")} />
          </div>
        )}
      </Section>
      {value?.total && (
        <>
          <Section title={t("analysis.byDay")}>
            <div class="thirds">
              {measures().map(([title, of, format]) => (
                <ColumnChart title={title} points={daily(value.days, query.days, of)} format={format} />
              ))}
            </div>
            <Disclosure class="as-table" summary={t("analysis.asTable")}>
              <FiguresTable
                title={t("analysis.day")}
                rows={value.days.toReversed().map((one) => [day(one.day), one])}
              />
            </Disclosure>
          </Section>
          <Breakdown report={value} names={names} />
        </>
      )}
    </>
  );
}

function Overview({ total }: { total: Figures }) {
  return (
    <>
      <Totals
        of={[
          ...measures().map(([title, of, format]): [string, string] => [title, known(of(total), format)]),
          [t("analysis.failureRate"), percent(total.failures / total.calls)],
          [t("analysis.firstToken"), known(total.meanFirstTokenMs, milliseconds)],
        ]}
      />
      {total.unpricedCalls > 0 && <p class="hint">{t("analysis.unpriced", { count: number(total.unpricedCalls) })}</p>}
    </>
  );
}

function Breakdown({ report, names }: { report: Report; names: Usernames }) {
  const [chosen, choose] = useState<Facet>("model");
  const facets: Record<Facet, Row[]> = {
    model: report.models.map((one) => [modelLabel({ providerId: one.provider, modelId: one.model }), one]),
    provider: report.providers.map((one) => [providerName(one.name), one]),
    purpose: report.purposes.map((one) => [purposeName(one.name), one]),
    user: report.users.map((one) => [names.get(one.name) ?? "…", one]),
  };
  const offered = (Object.keys(facets) as Facet[]).filter((facet) => facets[facet].length);
  const facet = offered.includes(chosen) ? chosen : "model";
  const rows = facets[facet];
  const largest = (of: (figures: Figures) => number | null) =>
    rows
      .map(([label, figures]) => ({ label, value: of(figures) }))
      .sort((a, b) => (b.value ?? -1) - (a.value ?? -1))
      .slice(0, PLOTTED);
  return (
    <Section
      title={t("usage.breakdown")}
      hint={rows.length > PLOTTED ? t("usage.largest", { count: PLOTTED }) : undefined}
    >
      <div class="watch-bar">
        <Choice
          label={t("usage.breakdown")}
          value={facet}
          options={offered.map((one) => [one, t(`usage.${one}`)])}
          onChange={choose}
        />
      </div>
      <div class="thirds">
        {measures().map(([title, of, format]) => (
          <BarChart title={title} points={largest(of)} format={format} />
        ))}
      </div>
      <FiguresTable title={t(`usage.${facet}`)} rows={rows} />
    </Section>
  );
}

function FiguresTable({ title, rows }: { title: string; rows: Row[] }) {
  const column = (title: string, key: keyof Figures, format = whole) => ({
    title,
    numeric: true,
    cell: ([, figures]: Row) => known(figures[key], format),
  });
  return (
    <Table
      label={title}
      rows={rows}
      columns={[
        { title, cell: ([label]) => label },
        column(t("analysis.cost"), "usd", dollars),
        column(t("analysis.calls"), "calls"),
        column(t("usage.unpriced"), "unpricedCalls"),
        column(t("analysis.failures"), "failures"),
        column(t("usage.input"), "inputTokens", compact),
        column(t("usage.cacheRead"), "cacheReadTokens", compact),
        column(t("usage.output"), "outputTokens", compact),
        column(t("usage.tools"), "toolCalls"),
      ]}
    />
  );
}
