import { useState } from "preact/hooks";
import { api } from "../../api/http";
import type { Agent } from "../../api/types";
import { FormDialog } from "../../components/Dialog";
import { EffortSelect, effortOptionsOf } from "../../components/EffortSelect";
import { type Entries, Field, SelectField } from "../../components/Form";
import { useLoaded } from "../../components/hooks";
import { ModelPicker } from "../../components/ModelPicker";
import { t } from "../../i18n";
import { directory, findModel, loadDirectory, modelOfAgent } from "../../state/models";
import { CoachedPrompt } from "../coach/CoachedPrompt";
import { ToolChoice } from "./ToolChoice";
import { Voices } from "./Voices";

interface Props {
  agent?: Agent;
  kind: Agent["kind"];
  onClose: () => void;
}

export function AgentEditor({ agent, kind, onClose }: Props) {
  const [model, setModel] = useState(agent ? modelOfAgent(agent) : null);
  const [effort, setEffort] = useState(agent?.effort ?? null);
  const [tools, setTools] = useState(agent?.tools ?? []);
  const answering = findModel(model) ? model : (directory.value?.defaultModel ?? null);
  const options = useLoaded(() => effortOptionsOf(answering), [answering]).value;

  async function save(form: Entries) {
    const body = {
      name: form.text("name"),
      kind: form.text("kind") as Agent["kind"],
      description: form.text("description"),
      internalVoice: form.text("internalVoice"),
      externalVoice: form.text("externalVoice"),
      defaultVoice: form.text("defaultVoice") as Agent["defaultVoice"],
      systemPrompt: form.text("prompt"),
      maxTurns: Number(form.text("maxTurns")) || null,
      ...(model ?? { providerId: null, modelId: null }),
      effort,
      tools,
    };
    if (agent) await api.patch("/agents/{agent_id}", { path: { agent_id: agent.id }, body });
    else await api.post("/agents", { body });
    await loadDirectory();
  }

  return (
    <FormDialog
      title={agent ? t("common.editNamed", agent) : t("agents.add")}
      action={t(agent ? "common.save" : "common.create")}
      wide
      onSubmit={save}
      onClose={onClose}
    >
      <div class="agent-pair">
        <Field
          label={t("common.name")}
          name="name"
          defaultValue={agent?.name}
          maxlength={100}
          autocomplete="off"
          autofocus
          required
        />
        <SelectField
          label={t("agentKind.label")}
          name="kind"
          initial={kind}
          options={[
            ["colleague", t("agentKind.colleague")],
            ["specialist", t("agentKind.specialist")],
          ]}
        />
      </div>
      <Field
        label={t("agents.description")}
        name="description"
        defaultValue={agent?.description}
        placeholder={t("agents.descriptionExample")}
        maxlength={200}
        autocomplete="off"
      />
      <CoachedPrompt
        standing="agent"
        model={answering}
        label={t("agents.prompt")}
        name="prompt"
        rows={4}
        defaultValue={agent?.systemPrompt}
        placeholder={t("agents.promptExample")}
      />
      <div class="agent-limits">
        <div class="field">
          <span class="label">{t("picker.label")}</span>
          <ModelPicker
            label={t("picker.label")}
            value={model}
            tone={model && !findModel(model) ? "warning" : undefined}
            alternatives={[{ label: t("providers.default"), selected: !model, onPick: () => setModel(null) }]}
            onPick={setModel}
          />
        </div>
        <div class="field">
          <span class="label">{t("effort.label")}</span>
          {options && <EffortSelect label={t("effort.label")} options={options} value={effort} onChange={setEffort} />}
        </div>
        <Field
          label={t("agents.maxTurns")}
          title={t("agents.maxTurnsHint")}
          name="maxTurns"
          type="number"
          min={1}
          max={1000}
          placeholder={t("model.default")}
          defaultValue={String(agent?.maxTurns ?? "")}
        />
      </div>
      <ToolChoice chosen={tools} onChange={setTools} />
      <Voices agent={agent} />
    </FormDialog>
  );
}
