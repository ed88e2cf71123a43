import { Swords } from "lucide-preact";
import { api } from "../../api/http";
import { Badge } from "../../components/Badge";
import { EmptyCard, Pending } from "../../components/Empty";
import { useLoaded } from "../../components/hooks";
import { Link } from "../../components/Link";
import { Table } from "../../components/Table";
import { t } from "../../i18n";
import { named } from "../../i18n/explain";
import { dateAndTime, number, percent } from "../../i18n/format";
import { Section } from "../../shell/Page";
import { modelLabel } from "../../state/models";
import { raceCost, toneOf } from "./races";

const times = (multiple: number | null) =>
  multiple === null ? "—" : `${number(multiple, { maximumFractionDigits: 1 })} ×`;

export function Standings() {
  const { value, problem } = useLoaded(() => api.get("/god-mode/standings"));
  if (!value) return <Pending problem={problem} />;
  if (!value.races.length) {
    return (
      <Section title={t("standings.title")} hint={t("standings.hint")}>
        <EmptyCard icon={Swords} text={t("standings.empty")} />
      </Section>
    );
  }
  const overall = value.costMultiple === null ? "" : t("standings.overall", { times: times(value.costMultiple) });
  return (
    <>
      <Section title={t("standings.title")} hint={`${t("standings.hint")} ${overall}`}>
        <Table
          label={t("standings.title")}
          rows={value.models}
          columns={[
            { title: t("standings.model"), cell: ({ model }) => modelLabel(model) },
            { title: t("standings.races"), numeric: true, cell: ({ races }) => number(races) },
            { title: t("standings.wins"), numeric: true, cell: ({ wins }) => number(wins) },
            { title: t("standings.rate"), numeric: true, cell: ({ winRate }) => percent(winRate) },
            { title: t("standings.unfinished"), numeric: true, cell: ({ unfinished }) => number(unfinished) },
            { title: t("standings.multiple"), numeric: true, cell: ({ costMultiple }) => times(costMultiple) },
          ]}
        />
      </Section>
      <Section title={t("standings.races")}>
        <Table
          label={t("standings.races")}
          rows={value.races}
          columns={[
            {
              title: t("standings.conversation"),
              cell: ({ id, conversationId, title }) => (
                <Link href={`/conversations/${conversationId}#race-${id}`}>{title}</Link>
              ),
            },
            { title: t("standings.started"), cell: ({ startedAt }) => dateAndTime(startedAt) },
            {
              title: t("standings.phase"),
              cell: ({ phase }) => <Badge tone={toneOf(phase)}>{named("racePhase", phase)}</Badge>,
            },
            { title: t("god.winner"), cell: ({ winner }) => (winner ? modelLabel(winner) : "—") },
            { title: t("standings.cost"), numeric: true, cell: raceCost },
          ]}
        />
      </Section>
    </>
  );
}
