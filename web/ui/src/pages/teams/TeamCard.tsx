import { Pencil, UserPlus, Users } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import type { Schema } from "../../api/types";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { Callout, ProblemNote } from "../../components/Callout";
import { Disclosure } from "../../components/Disclosure";
import { useAction } from "../../components/hooks";
import { t } from "../../i18n";
import { named } from "../../i18n/explain";
import { dollars, number } from "../../i18n/format";
import { loadDirectory } from "../../state/models";
import { isAdmin } from "../../state/session";
import { CardFrame, type Placed } from "../cards/CardFrame";
import { PhaseHeading } from "./PhaseHeading";
import { TeamEditor } from "./TeamEditor";

type Props = Placed & { card: Schema["TeamCard"] };

export function TeamCard({ card, ...placed }: Props) {
  const [isEditing, setEditing] = useState(false);
  const { goal, phases, estimate, fallback, answer } = card;
  const members = phases.flatMap((phase) => phase.members);
  const missing = members.filter(({ prompt }) => prompt);
  const choices: [string, string][] = [
    ["accept", t("team.accept")],
    ["skip", t("team.skip")],
  ];
  if (missing.length && missing.length < members.length) choices.push(["skip_missing", t("team.skipMissing")]);
  return (
    <CardFrame
      {...placed}
      icon={Users}
      title={t("team.proposal")}
      choices={choices}
      beside={
        <Button icon={Pencil} onClick={() => setEditing(true)}>
          {t("common.edit")}
        </Button>
      }
      hint={t("team.hint")}
      outcome={[named("teamAnswer", answer ?? "none"), answer && answer !== "skip" ? "success" : "neutral"]}
    >
      <p class="plan-goal team-text" dir="auto">
        {goal}
      </p>
      {fallback && placed.isOpen && <Callout>{t(`teamFallback.${fallback}`)}</Callout>}
      {phases.map((phase, index) => (
        <div class="team-phase">
          <PhaseHeading phase={phase} index={index} />
          <ul>
            {phase.members.map(({ name, task, prompt }) => (
              <li>
                <strong>{name}</strong>{" "}
                {prompt && <Badge tone="warning">{t(answer === "skip_missing" ? "team.leftOut" : "team.new")}</Badge>}
                {task !== goal && (
                  <p class="team-text" dir="auto">
                    {task}
                  </p>
                )}
              </li>
            ))}
          </ul>
        </div>
      ))}
      {placed.isOpen && missing.length > 0 && <Missing {...placed} missing={missing} canSkip={choices.length > 2} />}
      <p class="hint" title={t("team.estimateHint")}>
        ~{t("runs.tokens", { count: number(estimate.tokens) })} ·{" "}
        {estimate.usd === null ? t("team.costUnknown") : `≈ ${dollars(estimate.usd)}`}
      </p>
      {isEditing && placed.isOpen && <TeamEditor {...placed} initial={phases} onClose={() => setEditing(false)} />}
    </CardFrame>
  );
}

function Missing({ thread, turnId, missing, canSkip }: Placed & { missing: Schema["TeamMember"][]; canSkip: boolean }) {
  const { busy, problem, run } = useAction();

  async function create() {
    const path = { conversation_id: thread.id, turn_id: turnId };
    await api.post("/conversations/{conversation_id}/team/{turn_id}/specialists", { path });
    await Promise.all([loadDirectory(), thread.reload()]);
  }

  return (
    <div class="team-missing" role="group" aria-label={t("team.missing")}>
      <h3>{t("team.missing")}</h3>
      {[...new Map(missing.map((one) => [one.name, one])).values()].map(({ name, prompt }) => (
        <Disclosure key={name} class="team-prompt" summary={name}>
          <p class="team-text" dir="auto">
            {prompt}
          </p>
        </Disclosure>
      ))}
      <p class="hint">
        {t("team.missingHint")} {canSkip && t("team.skipMissingHint")}{" "}
        {t(isAdmin.value ? "team.createHint" : "team.createAdmin")}
      </p>
      <ProblemNote problem={problem} />
      {isAdmin.value && (
        <Button icon={UserPlus} busy={busy} onClick={() => run(create)}>
          {t("team.create")}
        </Button>
      )}
    </div>
  );
}
