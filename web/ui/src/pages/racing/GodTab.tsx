import { History, Swords } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { api } from "../../api/http";
import { Problem } from "../../api/problem";
import { useRevision } from "../../api/useRevision";
import { Badge } from "../../components/Badge";
import { ProblemNote } from "../../components/Callout";
import { Empty, Pending } from "../../components/Empty";
import { useLoaded } from "../../components/hooks";
import { Select } from "../../components/Select";
import { t } from "../../i18n";
import { named } from "../../i18n/explain";
import { dateAndTime, duration, number, timeOfDay } from "../../i18n/format";
import type { Framed } from "../conversation/frame/change";
import { Changes } from "./Changes";
import { chosenRace } from "./chosen";
import { Points, RacerCard, Review } from "./Racers";
import { isOver, RACE, type Race, raceCost, racerName, toneOf, winnerOf } from "./races";

export function GodTab({ thread }: Framed) {
  const [chosen, isWorking, path] = [chosenRace.value, thread.isWorking.value, { conversation_id: thread.id }];
  useEffect(() => void (isWorking && (chosenRace.value = null)), [isWorking]);

  async function load() {
    const { races } = await api.get("/conversations/{conversation_id}/races", { path });
    const one = races.find(({ id }) => id === chosen) ?? races[0];
    return { races, shown: one && (await api.get(RACE, { path: { ...path, race_id: one.id } })) };
  }
  const { value, problem } = useLoaded(load, [chosen, isWorking, useRevision("runTree", thread.id)]);
  if (!value) return <Pending problem={problem} />;
  if (!value.shown) return <Empty icon={Swords} text={t("god.empty")} />;

  const { race, keptUntil } = value.shown;
  const [winner, reviewers] = [winnerOf(race), race.racers.filter(({ review }) => review)];
  const leftOut = race.folders?.flatMap(({ leftOut }) => leftOut ?? []) ?? [];
  return (
    <div class="rail-stack race" key={race.id}>
      <ProblemNote problem={problem} />
      {value.races.length > 1 && (
        <Select
          label={t("god.race")}
          icon={History}
          value={race.id}
          options={value.races.map(({ id, startedAt }, at, all) => [
            id,
            `${all.length - at} · ${dateAndTime(startedAt)}`,
          ])}
          onChange={(id) => (chosenRace.value = id)}
        />
      )}
      <Header race={race} />
      {race.error && <ProblemNote quiet problem={new Problem(race.error.code, race.error)} />}
      <Part title={t("roster.models")}>
        {race.racers.map((racer) => (
          <RacerCard key={racer.id} race={race} racer={racer} hasCopies={!!keptUntil} />
        ))}
      </Part>
      <Decision race={race} />
      {!!winner?.changes?.length && (
        <Part title={t("god.files")}>
          <Changes race={race} racer={winner} hasCopies={!!keptUntil} withStates />
        </Part>
      )}
      {!!race.insights?.length && (
        <Part title={t("god.insights")}>
          <Points items={race.insights} />
          <p class="hint">{t("god.insightsHint")}</p>
        </Part>
      )}
      {reviewers.length > 0 && (
        <Part title={t("god.reviews")}>
          {reviewers.map((racer) => (
            <Review key={racer.id} race={race} racer={racer} />
          ))}
        </Part>
      )}
      <Part title={t("god.steps")}>
        <ol class="race-steps">
          {race.steps?.map(({ at, kind, racer }) => (
            <li>
              <time class="hint" dateTime={at}>
                {timeOfDay(at, "medium")}
              </time>
              {t(`raceStep.${kind}`, { name: racerName(race, racer) })}
            </li>
          ))}
        </ol>
      </Part>
      {leftOut.length > 0 && <p class="hint">{t("god.leftOut", { names: leftOut.join(", ") })}</p>}
      {isOver(race) && (
        <p class="hint">{keptUntil ? t("god.keptUntil", { time: dateAndTime(keptUntil) }) : t("god.copiesGone")}</p>
      )}
    </div>
  );
}

function Part({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section aria-label={title}>
      <p class="caption">{title}</p>
      {children}
    </section>
  );
}

function Header({ race }: { race: Race }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = isOver(race) ? undefined : setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [isOver(race)]);
  const end = isOver(race) ? Date.parse(race.steps!.at(-1)!.at) : Math.max(now, Date.parse(race.updatedAt));
  return (
    <header>
      <span role="status">
        <Badge tone={toneOf(race.phase!)}>{named("racePhase", race.phase)}</Badge>
      </span>
      {!!race.tokens && <span>{t("runs.tokens", { count: number(race.tokens) })}</span>}
      <span title={t(!race.cost ? "runs.costUnknown" : race.costIsPartial ? "runs.costPartial" : "runs.cost")}>
        {raceCost(race)}
      </span>
      <span>{duration(end - Date.parse(race.startedAt))}</span>
    </header>
  );
}

function Decision({ race }: { race: Race }) {
  if (!race.decision) return null;
  const { winner, rule, votes } = race.decision;
  const votersOf = (id: string) => race.racers.filter(({ review }) => review?.vote === id);
  return (
    <Part title={t("god.decision")}>
      <p>{t(`winRule.${rule}`, { name: racerName(race, winner) })}</p>
      {race.racers.some(({ review }) => review) && (
        <ul class="race-votes">
          {Object.entries(votes)
            .sort(([, one], [, other]) => other - one)
            .map(([id, count]) => (
              <li>
                <strong>{number(count)}</strong>
                {racerName(race, id)}
                {count > 0 && (
                  <span class="hint">
                    {t("god.votesFrom", {
                      names: votersOf(id)
                        .map((one) => racerName(race, one.id))
                        .join(", "),
                    })}
                  </span>
                )}
              </li>
            ))}
        </ul>
      )}
    </Part>
  );
}
