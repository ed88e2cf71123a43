import { Blocks, Download, ListTree } from "lucide-preact";
import { useState } from "preact/hooks";
import { address, api } from "../../api/http";
import type { Schema } from "../../api/types";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { Dialog } from "../../components/Dialog";
import { EmptyCard, Pending } from "../../components/Empty";
import { Facts } from "../../components/Facts";
import { Choice } from "../../components/Form";
import { Link } from "../../components/Link";
import { type Option, Select } from "../../components/Select";
import { Table } from "../../components/Table";
import { usePolled } from "../../components/usePolled";
import { t } from "../../i18n";
import { dateAndTime, dollars, duration } from "../../i18n/format";
import { Section } from "../../shell/Page";
import { directory, modelLabel } from "../../state/models";
import { user } from "../../state/session";
import { type Usernames, useUsernames } from "../../state/usernames";
import { allTokens, known, purposeName } from "./figures";
import { POLL_EVERY, scope, ScopeBar } from "./scope";

type Trace = Schema["Trace"];

const modelOf = (trace: Trace) => modelLabel({ providerId: trace.provider, modelId: trace.model });
const levelName = (level: Trace["effortRequested"]) => level && t(`level.${level}`);

export function Traces() {
  const [provider, setProvider] = useState<string | null>(null);
  const [failed, setFailed] = useState(false);
  const names = useUsernames();
  const query = { ...scope(), provider, failed };
  const enabled = directory.value?.providers.filter((one) => one.enabled) ?? [];
  return (
    <Section title={t("traces.title")} hint={t("traces.hint")}>
      <ScopeBar names={names}>
        <Select
          label={t("usage.provider")}
          icon={Blocks}
          value={provider}
          options={[[null, t("traces.allProviders")], ...enabled.map(({ id, name }): Option => [id, name])]}
          onChange={setProvider}
        />
        <Choice
          label={t("traces.outcome")}
          value={failed ? "failed" : "all"}
          options={[
            ["all", t("traces.all")],
            ["failed", t("analysis.failures")],
          ]}
          onChange={(which) => setFailed(which === "failed")}
        />
        <a class="button last" href={address("/observability/traces.csv", { query })} download>
          <Download />
          {t("traces.export")}
        </a>
      </ScopeBar>
      <Pages key={JSON.stringify(query)} query={query} names={names} />
    </Section>
  );
}

interface PagesProps {
  query: ReturnType<typeof scope> & { provider: string | null; failed: boolean };
  names: Usernames;
}

function Pages({ query, names }: PagesProps) {
  const [trail, setTrail] = useState<number[]>([]);
  const [opened, open] = useState<Trace | null>(null);
  const before = trail.at(-1);
  const load = () => api.get("/observability/traces", { query: { ...query, before } });
  const { value, problem } = usePolled(POLL_EVERY, load, [before]);
  if (!value) return <Pending problem={problem} />;
  const next = value.before;
  return (
    <>
      <ProblemNote problem={problem} />
      {value.traces.length ? (
        <Table
          label={t("traces.title")}
          rows={value.traces}
          columns={[
            {
              title: t("traces.time"),
              cell: (trace) => (
                <button type="button" class="plain" onClick={() => open(trace)}>
                  {dateAndTime(trace.at)}
                </button>
              ),
            },
            { title: t("usage.model"), cell: modelOf },
            { title: t("usage.purpose"), cell: ({ purpose }) => purposeName(purpose) },
            ...(names.size > 1 ? [{ title: t("usage.user"), cell: ({ userId }: Trace) => names.get(userId) }] : []),
            { title: t("traces.outcome"), cell: (trace) => <Outcome trace={trace} /> },
            { title: t("usage.tokens"), numeric: true, cell: (trace) => known(allTokens(trace)) },
            { title: t("analysis.cost"), numeric: true, cell: ({ usd }) => known(usd, dollars) },
            { title: t("traces.duration"), numeric: true, cell: ({ durationMs }) => duration(durationMs) },
          ]}
        />
      ) : (
        <EmptyCard icon={ListTree} text={t("traces.empty")} />
      )}
      <div class="watch-bar">
        {(before || next) && (
          <>
            <Button disabled={!before} onClick={() => setTrail(trail.slice(0, -1))}>
              {t("traces.newer")}
            </Button>
            <Button disabled={!next} onClick={() => next && next !== before && setTrail([...trail, next])}>
              {t("traces.older")}
            </Button>
          </>
        )}
        {value.keptForDays > 0 && <span class="hint">{t("traces.kept", { count: value.keptForDays })}</span>}
      </div>
      {opened && <TraceDetail trace={opened} names={names} onClose={() => open(null)} />}
    </>
  );
}

function Outcome({ trace: { errorKind, stopReason } }: { trace: Trace }) {
  const tone = errorKind && errorKind !== "aborted" ? "danger" : "neutral";
  return <Badge tone={tone}>{t(`callEnd.${errorKind ?? stopReason ?? "other"}`)}</Badge>;
}

function TraceDetail({ trace, names, onClose }: { trace: Trace; names: Usernames; onClose: () => void }) {
  const tools = Object.entries(trace.tools).map(([name, count]) => (count > 1 ? `${name} × ${count}` : name));
  const cost = trace.usd !== null && trace.costSource && `${dollars(trace.usd)} · ${t(`traces.${trace.costSource}`)}`;
  return (
    <Dialog title={modelOf(trace)} drawer onClose={onClose}>
      <div class="watch-detail">
        <Facts
          of={[
            [t("traces.time"), dateAndTime(trace.at)],
            [t("usage.user"), names.get(trace.userId)],
            [t("usage.purpose"), purposeName(trace.purpose)],
            [t("traces.outcome"), <Outcome trace={trace} />],
            [t("traces.effortAsked"), levelName(trace.effortRequested)],
            [t("traces.effortUsed"), levelName(trace.effortEffective)],
            [t("analysis.firstToken"), known(trace.firstTokenMs, duration)],
            [t("traces.duration"), duration(trace.durationMs)],
            [t("usage.tools"), tools.join(", ") || null],
            [t("analysis.cost"), cost || t("traces.unknown")],
          ]}
        />
        <Section title={t("usage.tokens")}>
          <Facts
            of={[
              [t("usage.input"), known(trace.inputTokens)],
              [t("usage.cacheRead"), known(trace.cacheReadTokens)],
              [t("usage.cacheWrite"), known(trace.cacheWriteTokens)],
              [t("usage.output"), known(trace.outputTokens)],
              [t("usage.reasoning"), known(trace.reasoningTokens)],
            ]}
          />
        </Section>
        {trace.conversationId && trace.userId === user.value?.id && (
          <Link class="button" href={`/conversations/${trace.conversationId}`}>
            {t("traces.openConversation")}
          </Link>
        )}
      </div>
    </Dialog>
  );
}
