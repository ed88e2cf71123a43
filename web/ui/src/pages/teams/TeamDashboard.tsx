import { Maximize2, MessageSquare } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import type { Schema } from "../../api/types";
import { Badge, type Tone } from "../../components/Badge";
import { Button } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { Dialog } from "../../components/Dialog";
import { Loading } from "../../components/Empty";
import { useLoaded } from "../../components/hooks";
import { Link } from "../../components/Link";
import { t } from "../../i18n";
import { number } from "../../i18n/format";
import type { Thread } from "../../state/thread";
import { costOf, Figures, StatusIcon } from "../runs/Branches";
import { useRuns } from "../runs/runs";
import { PhaseHeading, phaseName } from "./PhaseHeading";

const TONES: Record<Schema["TeamEntry"]["category"], Tone> = {
  finding: "accent",
  decision: "success",
  blocker: "danger",
  question: "warning",
  fact: "neutral",
};

/** For the runtime strip, once a team has run. */
export function TeamButton({ thread }: { thread: Thread }) {
  const [isOpen, setOpen] = useState(false);
  if (!useRuns(thread).children.value?.some(({ role }) => role === "member")) return null;
  return (
    <>
      <Button class="team-open" icon={Maximize2} onClick={() => setOpen(true)}>
        {t("team.open")}
      </Button>
      {isOpen && <TeamDashboard thread={thread} onClose={() => setOpen(false)} />}
    </>
  );
}

function TeamDashboard({ thread, onClose }: { thread: Thread; onClose: () => void }) {
  const [teamId, setTeamId] = useState<string>();
  const request = { path: { conversation_id: thread.id }, query: { teamId } };
  // Whatever changes a team also changes the run tree.
  const { value, problem } = useLoaded(
    () => api.get("/conversations/{conversation_id}/team", request),
    [teamId, useRuns(thread).tree.value],
  );
  return (
    <Dialog wide title={t("team.dashboard")} onClose={onClose}>
      <div class="team-dashboard">
        <ProblemNote problem={problem} />
        {value && value.teams.length > 1 && (
          <select
            class="input"
            aria-label={t("team.which")}
            value={teamId ?? value.team?.id}
            onChange={(event) => setTeamId(event.currentTarget.value)}
          >
            {value.teams.map(({ id, goal }, index) => (
              <option key={id} value={id}>
                {index + 1}. {goal.slice(0, 80)}
              </option>
            ))}
          </select>
        )}
        {value?.team ? <Team team={value.team} onLeave={onClose} /> : !problem && <Loading />}
      </div>
    </Dialog>
  );
}

function Team({ team, onLeave }: { team: Schema["TeamView"]; onLeave: () => void }) {
  const { goal, status, phase, phases, steps, tokens, cost, costIsPartial, memory } = team;
  const atWork = phase !== null && phases[phase];
  return (
    <>
      <p class="plan-goal team-text" dir="auto">
        {goal}
      </p>
      <p class="team-totals">
        <span role="status">
          <StatusIcon status={status} />
          {t(`runStatus.${status}`)}
          {atWork ? ` · ${phaseName(atWork, phase)}` : status === "running" && ` · ${t("team.synthesis")}`}
        </span>
        <span class="hint">{t("runs.steps", { count: number(steps) })}</span>
        {tokens !== null && <span class="hint">{t("runs.tokens", { count: number(tokens) })}</span>}
        <span class="hint">{cost ? `${costOf(cost)}${costIsPartial ? " + ?" : ""}` : t("team.costUnknown")}</span>
      </p>
      <div class="team-phases">
        {phases.map((one, index) => (
          <div class="team-phase">
            <PhaseHeading phase={one} index={index} />
            <ul>
              {one.members.map((member) => (
                <Member key={member.number} member={member} onLeave={onLeave} />
              ))}
            </ul>
          </div>
        ))}
      </div>
      <section class="team-memory" aria-label={t("team.memory")}>
        <h3>{t("team.memory")}</h3>
        {!memory.length && <p class="hint">{t("team.memoryEmpty")}</p>}
        {memory.map(({ id, category, author, text }) => (
          <div key={id}>
            <Badge tone={TONES[category]}>{t(`teamEntry.${category}`)}</Badge> <span class="hint">{author}</span>
            <p dir="auto">{text}</p>
          </div>
        ))}
      </section>
    </>
  );
}

function Member({ member, onLeave }: { member: Schema["MemberView"]; onLeave: () => void }) {
  const { name, task, status, run } = member;
  return (
    <li>
      <div class="run" role="group" aria-label={name}>
        <StatusIcon status={status} />
        <strong class="truncate">{name}</strong>
        <span class="hint">{t(`runStatus.${status}`)}</span>
        <p class="team-text" dir="auto">
          {task}
        </p>
        {run && <Figures node={run} />}
        {run && (
          <p onClick={onLeave}>
            <Link class="kin plain" href={`/conversations/${run.conversationId}`}>
              <MessageSquare />
              {t("team.openChat")}
            </Link>
          </p>
        )}
      </div>
    </li>
  );
}
