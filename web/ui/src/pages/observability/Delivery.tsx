import { BookMarked } from "lucide-preact";
import { api } from "../../api/http";
import type { Schema } from "../../api/types";
import { ProblemNote } from "../../components/Callout";
import { BarChart } from "../../components/Charts";
import { EmptyCard, Loading } from "../../components/Empty";
import { useLoaded } from "../../components/hooks";
import { Table } from "../../components/Table";
import { t } from "../../i18n";
import { number, percent } from "../../i18n/format";
import { Section } from "../../shell/Page";
import { providerName } from "../../state/models";
import { whole } from "./figures";

type Row = Schema["ProviderDelivery"];

const fraction = (value: number) => number(value, { maximumFractionDigits: 1 });
const column = (title: string, key: Exclude<keyof Row, "provider">) => ({
  title,
  numeric: true,
  cell: (row: Row) => whole(row[key]),
});

export function Delivery() {
  const { value, problem } = useLoaded(() => api.get("/memory-delivery"));
  const rows = value?.providers ?? [];
  const points = (part: (row: Row) => number, of: (row: Row) => number) =>
    rows.map((row) => ({ label: providerName(row.provider), value: of(row) ? part(row) / of(row) : null }));
  return (
    <Section title={t("delivery.byProvider")} hint={t("delivery.byProviderHint")}>
      <ProblemNote problem={problem} />
      {!value ? (
        !problem && <Loading />
      ) : rows.length ? (
        <>
          <div class="thirds">
            <BarChart
              title={t("delivery.withNotes")}
              points={points(
                (row) => row.delivered,
                (row) => row.turns,
              )}
              format={percent}
            />
            <BarChart
              title={t("delivery.tokensEach")}
              points={points(
                (row) => row.recallTokens,
                (row) => row.delivered,
              )}
              format={whole}
            />
            <BarChart
              title={t("delivery.searchesEach")}
              points={points(
                (row) => row.drillCalls,
                (row) => row.couldDrill,
              )}
              format={fraction}
            />
          </div>
          <Table
            label={t("delivery.byProvider")}
            rows={rows}
            columns={[
              { title: t("usage.provider"), cell: ({ provider }) => providerName(provider) },
              column(t("delivery.turns"), "turns"),
              column(t("delivery.withNotes"), "delivered"),
              column(t("delivery.heldBack"), "withheld"),
              column(t("delivery.notesSent"), "recalledNotes"),
              column(t("delivery.couldSearch"), "couldDrill"),
              column(t("delivery.searches"), "drillCalls"),
              column(t("delivery.notesRead"), "drilledNotes"),
            ]}
          />
        </>
      ) : (
        <EmptyCard icon={BookMarked} text={t("delivery.noTurns")} />
      )}
      {!!value?.keptForDays && <p class="hint">{t("delivery.period", { count: value.keptForDays })}</p>}
    </Section>
  );
}
