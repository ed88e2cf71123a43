import { WandSparkles } from "lucide-preact";
import type { ComponentProps } from "preact";
import { useRef, useState } from "preact/hooks";
import type { ModelRef } from "../../api/types";
import { Button } from "../../components/Button";
import { TextArea } from "../../components/TextArea";
import { t } from "../../i18n";
import { CoachDialog } from "./CoachDialog";

interface Props extends ComponentProps<typeof TextArea> {
  standing: "agent" | "project";
  model?: ModelRef | null;
}

/** An editor's field for a standing prompt, with the coach beside its label. */
export function CoachedPrompt({ standing, model, ...area }: Props) {
  const ref = useRef<HTMLDivElement>(null);
  const [draft, setDraft] = useState<string | null>(null);
  const field = () => ref.current!.querySelector("textarea")!;

  function apply(prompt: string) {
    field().value = prompt;
    field().dispatchEvent(new Event("input", { bubbles: true }));
  }

  return (
    <div ref={ref} class="coached">
      <TextArea {...area} />
      {!area.readOnly && !area.disabled && (
        <Button
          class="small"
          variant="ghost"
          icon={WandSparkles}
          aria-haspopup="dialog"
          onClick={() => setDraft(field().value)}
        >
          {t("coach.title")}
        </Button>
      )}
      {draft !== null && (
        <CoachDialog
          standing={standing}
          target={{ model }}
          draft={draft}
          onApply={apply}
          onClose={() => setDraft(null)}
        />
      )}
    </div>
  );
}
