import { Eye } from "lucide-preact";
import { useState } from "preact/hooks";
import { Problem } from "../../api/problem";
import type { ModelRef } from "../../api/types";
import { ProblemNote } from "../../components/Callout";
import { Empty } from "../../components/Empty";
import { useAction } from "../../components/hooks";
import { Logo } from "../../components/Logo";
import { ModelPicker } from "../../components/ModelPicker";
import { t } from "../../i18n";
import { Page } from "../../shell/Page";
import { draftOf } from "../../state/drafts";
import { EMBEDDED, directory, findModel } from "../../state/models";
import { canChat } from "../../state/session";
import { Composer } from "./Composer";

export function NewConversation() {
  const [choice, setChoice] = useState<ModelRef | null>(null);
  const { busy, run } = useAction();
  if (!canChat.value) {
    return (
      <Page title={t("list.label")}>
        <Empty icon={Eye} text={t("conversation.readOnly")} />
      </Page>
    );
  }

  const draft = draftOf();
  const picked = findModel(choice) ? choice : null;
  const model = picked ?? directory.value?.defaultModel ?? null;
  const hasNoModel = !!directory.value && !model;
  return (
    <Page title={t("nav.new")}>
      <div class="welcome">
        <Logo size={40} />
        <h2>{t("new.title")}</h2>
        <Composer
          draft={draft}
          seesImages={findModel(model)?.supportsImages}
          blocked={busy || hasNoModel}
          onSend={() => run(() => draft.begin(picked))}
          warning={hasNoModel && <ProblemNote problem={new Problem("no_model_configured")} tone="warning" />}
          controls={
            directory.value && (
              <ModelPicker label={t("picker.label")} variant="ghost" value={model} onPick={setChoice} />
            )
          }
        />
        <p class="hint">{t(model?.providerId === EMBEDDED ? "new.embeddedHint" : "new.hint")}</p>
      </div>
    </Page>
  );
}
