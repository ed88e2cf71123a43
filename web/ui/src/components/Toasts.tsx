import { X } from "lucide-preact";
import { t } from "../i18n";
import { dialogs, toast } from "../state/toasts";
import { IconButton } from "./Button";
import { Callout, ProblemNote } from "./Callout";

export function Toasts({ within }: { within?: string }) {
  const shown = dialogs.value.at(-1) === within ? toast.value : null;
  return (
    <div class="toasts" aria-live="polite">
      {typeof shown === "string" ? (
        <Callout tone="success" quiet>
          {shown}
        </Callout>
      ) : (
        <ProblemNote
          problem={shown}
          quiet
          action={<IconButton icon={X} label={t("common.dismiss")} onClick={() => (toast.value = null)} />}
        />
      )}
    </div>
  );
}
