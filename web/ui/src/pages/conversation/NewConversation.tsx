import { Eye } from "lucide-preact";
import { useState } from "preact/hooks";
import { Problem } from "../../api/problem";
import type { Level, ModelRef } from "../../api/types";
import { ProblemNote } from "../../components/Callout";
import { EffortSelect, effortOptionsOf, fitted } from "../../components/EffortSelect";
import { Empty } from "../../components/Empty";
import { useAction, useLoaded } from "../../components/hooks";
import { Logo } from "../../components/Logo";
import { ModelPicker } from "../../components/ModelPicker";
import { t } from "../../i18n";
import { Page } from "../../shell/Page";
import { draftOf } from "../../state/drafts";
import { EMBEDDED, directory, findModel } from "../../state/models";
import { canChat } from "../../state/session";
import { autoRouting } from "./autoRouting";
import { Composer } from "./Composer";

export function NewConversation() {
  const [choice, setChoice] = useState<ModelRef | "auto" | null>(null);
  const [effort, setEffort] = useState<Level | null>(null);
  const { busy, run } = useAction();
  const isAuto = choice === "auto" && !!directory.value?.routing.autoEnabled;
  const picked = choice !== "auto" && findModel(choice) ? choice : null;
  const model = picked ?? directory.value?.defaultModel ?? null;
  const loadOptions = async () => model && effortOptionsOf(isAuto ? null : model);
  const options = useLoaded(loadOptions, [directory.value, choice]).value;
  if (!canChat.value) {
    return (
      <Page title={t("list.label")}>
        <Empty icon={Eye} text={t("conversation.readOnly")} />
      </Page>
    );
  }

  const draft = draftOf();
  const begin = async () => {
    // A level that was chosen for another model would be refused.
    const offer = effort && (await loadOptions().catch(() => null));
    await draft.begin({
      ...picked,
      modelBinding: isAuto ? "auto" : undefined,
      effort: offer ? fitted(effort, offer) : effort,
    });
  };
  const hasNoModel = !!directory.value && !model;
  return (
    <Page title={t("nav.new")}>
      <div class="welcome">
        <Logo size={40} />
        <h2>{t("new.title")}</h2>
        <Composer
          draft={draft}
          blindModel={findModel(model)?.supportsImages === false ? model : null}
          blocked={busy || hasNoModel}
          onSend={() => run(begin)}
          warning={hasNoModel && <ProblemNote problem={new Problem("no_model_configured")} tone="warning" />}
          controls={
            directory.value && (
              <>
                <ModelPicker
                  label={t("picker.label")}
                  variant="ghost"
                  value={model}
                  alternative={autoRouting(isAuto, () => setChoice("auto"))}
                  onPick={setChoice}
                />
                {options && (
                  <EffortSelect
                    label={t("effort.label")}
                    variant="ghost"
                    options={options}
                    value={effort}
                    onChange={setEffort}
                  />
                )}
              </>
            )
          }
        />
        <p class="hint">{t(model?.providerId === EMBEDDED ? "new.embeddedHint" : "new.hint")}</p>
      </div>
    </Page>
  );
}
