import { Map, WandSparkles } from "lucide-preact";
import { IconButton } from "../../components/Button";
import { t } from "../../i18n";
import { partOnDemand } from "../../shell/onDemand";
import type { Draft } from "../../state/drafts";

export const Enhancer = partOnDemand(async () => (await import("../coach/Enhancer")).Enhancer);

/** The composer's buttons for the prompt enhancer and for planning first. */
export function DraftTools({ draft, onEnhance }: { draft: Draft; onEnhance: () => void }) {
  const plans = draft.planFirst;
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
    </>
  );
}
