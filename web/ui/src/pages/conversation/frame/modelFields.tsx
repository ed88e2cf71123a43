import { api } from "../../../api/http";
import { EffortSelect } from "../../../components/EffortSelect";
import { useLoaded } from "../../../components/hooks";
import { ModelPicker } from "../../../components/ModelPicker";
import { t } from "../../../i18n";
import { findAgent, modelLabel, modelRef } from "../../../state/models";
import { agentsDefault, autoRouting } from "../alternatives";
import { type Framed, change } from "./change";

export function ModelField({ thread, conversation: { agentId, modelBinding, godMode } }: Framed) {
  const binding = thread.binding.value;
  if (!binding) return null;
  const model = modelRef(binding);
  const why = binding.reason === "auto" ? "picker.answersAuto" : "picker.answers";
  const bind = (modelBinding: "inherit" | "auto") => () => change(thread, { modelBinding });
  return (
    <ModelPicker
      label={t("picker.label")}
      variant="ghost"
      value={model}
      disabled={godMode}
      title={
        godMode ? t("god.usesRoster") : model && !binding.problem ? t(why, { model: modelLabel(model) }) : undefined
      }
      tone={godMode ? undefined : binding.problem ? "danger" : binding.warning ? "warning" : undefined}
      alternatives={[
        ...agentsDefault(findAgent(agentId), modelBinding === "inherit", bind("inherit")),
        autoRouting(modelBinding === "auto", bind("auto")),
      ]}
      onPick={(picked) => change(thread, picked)}
    />
  );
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
