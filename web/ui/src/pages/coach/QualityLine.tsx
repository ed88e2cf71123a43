import { api } from "../../api/http";
import type { Schema } from "../../api/types";
import { Badge } from "../../components/Badge";
import { useLoaded } from "../../components/hooks";
import { useSettled } from "../../components/typing";
import { t } from "../../i18n";

const TYPING_PAUSE = 250;

/** The score of a text as it is being written. */
export function QualityLine({ text, subject }: Required<Schema["PromptDraft"]>) {
  const settled = useSettled(text, TYPING_PAUSE);
  const load = () => api.post("/prompt-enhancer/quality", { body: { text: settled, subject } });
  const quality = useLoaded(load, [settled, subject]).value;
  return (
    <p class="quality hint" role="status">
      {!!quality?.score && (
        <>
          <Badge
            tone={quality.score >= 8 ? "success" : quality.score >= 5 ? "neutral" : "warning"}
            title={t("coach.qualityHint")}
          >
            {t("coach.quality", quality)}
          </Badge>
          {quality.gaps.length
            ? t("coach.gaps", { gaps: quality.gaps.map((gap) => t(`coachGap.${gap}`)).join(", ") })
            : t("coach.covered")}
        </>
      )}
    </p>
  );
}
