import { Map, Users, WandSparkles } from "lucide-preact";
import { IconButton } from "../../components/Button";
import { t } from "../../i18n";
import { partOnDemand } from "../../shell/onDemand";
import type { Draft } from "../../state/drafts";

export const Enhancer = partOnDemand(async () => (await import("../coach/Enhancer")).Enhancer);

/** The composer's buttons for the prompt enhancer, for planning first and for a team. */
export function DraftTools({ draft, onEnhance }: { draft: Draft; onEnhance: () => void }) {
  const plans = draft.planFirst;
  const goal = draft.text.value.replace(/^\s*\/team(\s|$)/, "");
  const asksForTeam = goal !== draft.text.value;
  return (
    <>
      <IconButton icon={WandSparkles} label={t("enhancer.title")} onClick={onEnhance} />
      <IconButton
        icon={Map}
        label={t("composer.plan")}
        title={t("composer.planHint")}
        aria-pressed={plans.value}
        onClick={() => (plans.value = !plans.value)}
      />
      <IconButton
        icon={Users}
        label={t("composer.team")}
        aria-pressed={asksForTeam}
        onClick={({ currentTarget }) => {
          draft.write(asksForTeam ? goal : `/team ${goal}`);
          currentTarget.closest(".composer")?.querySelector("textarea")?.focus();
        }}
      />
    </>
  );
}
