import { t } from "../../i18n";

interface Phase {
  name: string;
  parallel: boolean;
  members: unknown[];
}

export const phaseName = ({ name }: Phase, index: number) =>
  [t("team.phase", { number: index + 1 }), name].filter(Boolean).join(": ");

export function PhaseHeading({ phase, index }: { phase: Phase; index: number }) {
  return (
    <h3>
      {phaseName(phase, index)}
      {phase.members.length > 1 && <span class="hint">{t(phase.parallel ? "team.parallel" : "team.sequential")}</span>}
    </h3>
  );
}
