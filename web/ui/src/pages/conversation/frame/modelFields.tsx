import { api } from "../../../api/http";
import { Problem } from "../../../api/problem";
import type { Conversation, EffectiveBinding } from "../../../api/types";
import { EffortSelect } from "../../../components/EffortSelect";
import { useLoaded } from "../../../components/hooks";
import { ModelPicker } from "../../../components/ModelPicker";
import { t } from "../../../i18n";
import { explain, explainNotice, named } from "../../../i18n/explain";
import { findAgent, modelLabel, modelRef } from "../../../state/models";
import { agentsDefault, autoRouting } from "../alternatives";
import { type Framed, change } from "./change";

export function ModelField({ thread, conversation }: Framed) {
  const { agentId, modelBinding, godMode } = conversation;
  const binding = thread.binding.value;
  if (!binding) return null;
  const model = modelRef(binding);
  const bind = (modelBinding: "inherit" | "auto") => () => change(thread, { modelBinding });
  return (
    <ModelPicker
      label={t("picker.label")}
      variant="ghost"
      value={model}
      disabled={godMode}
      title={godMode ? t("god.usesRoster") : whoAnswers(conversation, binding)}
      tone={godMode ? undefined : binding.problem ? "danger" : binding.warning ? "warning" : undefined}
      alternatives={[
        ...agentsDefault(findAgent(agentId), modelBinding === "inherit", bind("inherit")),
        autoRouting(modelBinding === "auto", bind("auto")),
      ]}
      onPick={(picked) => change(thread, picked)}
    />
  );
}

function whoAnswers({ providerId, modelId }: Conversation, binding: EffectiveBinding): string {
  const [own, ref] = [{ provider: providerId, model: modelId }, modelRef(binding)];
  if (binding.problem || !ref) return explain(new Problem(binding.problem ?? "no_model_configured", own)).text;
  const model = modelLabel(ref);
  if (binding.reason === "auto") return t("picker.answersAuto", { model });
  const why = binding.reason === "default" ? t("picker.fixedByFirst") : named("binding", binding.reason);
  return `${t("picker.answers", { model })} ${binding.warning ? explainNotice({ code: binding.warning, ...own }) : why}`;
}

export function EffortField({ thread, conversation }: Framed) {
  const [binding, path] = [thread.binding.value, { conversation_id: thread.id }];
  const load = () => api.get("/conversations/{conversation_id}/effort-options", { path });
  const options = useLoaded(load, [binding, conversation.orchestration]).value;
  if (!options || binding?.problem) return null;
  return (
    <EffortSelect
      label={t("effort.label")}
      variant="ghost"
      options={options}
      value={conversation.effort}
      onChange={(effort) => change(thread, { effort })}
    />
  );
}
