import { Map, WandSparkles } from "lucide-preact";
import { useState } from "preact/hooks";
import { IconButton } from "../../components/Button";
import { t } from "../../i18n";
import { partOnDemand } from "../../shell/onDemand";
import type { Draft } from "../../state/drafts";
import type { CoachProps } from "../coach/CoachDialog";

const CoachDialog = partOnDemand(async () => (await import("../coach/CoachDialog")).CoachDialog);

/** The composer's prompt enhancer, and its switch for planning first. */
export function DraftTools({ draft, target }: { draft: Draft; target: CoachProps["target"] }) {
  const [isOpen, setOpen] = useState(false);
  const plans = draft.planFirst;
  return (
    <>
      <IconButton icon={WandSparkles} label={t("enhancer.title")} onClick={() => setOpen(true)} />
      <IconButton
        icon={Map}
        label={t("composer.plan")}
        title={t("composer.planHint")}
        aria-pressed={plans.value}
        onClick={() => (plans.value = !plans.value)}
      />
      {isOpen && (
        <CoachDialog
          target={target}
          draft={draft.text.value}
          onApply={(prompt, files) => {
            draft.write(prompt);
            draft.attach(files);
          }}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}
