import { api } from "../../api/http";
import { Problem } from "../../api/problem";
import type { Conversation, EffectiveBinding, Schema } from "../../api/types";
import { Callout, ProblemNote } from "../../components/Callout";
import { EffortSelect } from "../../components/EffortSelect";
import { useLoaded } from "../../components/hooks";
import { ModelPicker } from "../../components/ModelPicker";
import { t } from "../../i18n";
import { explainNotice } from "../../i18n/explain";
import { partOnDemand } from "../../shell/onDemand";
import { changeConversation } from "../../state/conversations";
import { draftOf } from "../../state/drafts";
import { findAgent, modelLabel, modelRef } from "../../state/models";
import type { Thread } from "../../state/thread";
import { report } from "../../state/toasts";
import { agentsDefault, autoRouting } from "./alternatives";
import { Composer } from "./Composer";
import { ContextBar } from "./ContextBar";
import { PrivacyRefusal } from "./PrivacyRefusal";

const RunStrip = partOnDemand(async () => (await import("./later")).RunStrip);

interface Bound {
  conversation: Conversation;
  binding: EffectiveBinding;
}

export function ThreadComposer({ thread }: { thread: Thread }) {
  const draft = draftOf(thread.id);
  const [conversation, binding] = [thread.conversation.value, thread.binding.value];
  const bound = conversation && binding && { conversation, binding };

  async function change(patch: Schema["ConversationPatch"]) {
    thread.adopt(await changeConversation(thread.id, patch));
    draft.refusal.value = null;
  }

  const running = thread.running.value;
  const stop = () => thread.stop().catch(report);
  // The refusal of a message says the same, and more.
  const isSaid = binding?.problem && draft.refusal.value?.code === binding.problem;
  return (
    <Composer
      draft={draft}
      blindModel={binding?.supportsImages === false ? modelRef(binding) : null}
      onSend={() => draft.send(thread.id)}
      onStop={thread.isWorking.value ? stop : undefined}
      warning={
        <>
          {running && (running.toolCalls.length > 0 || conversation?.agentId) && (
            <RunStrip agentId={conversation?.agentId} reply={running} onStop={stop} />
          )}
          {bound && !isSaid && <BindingWarning {...bound} />}
          {draft.held.value.map((held) => (
            <PrivacyRefusal thread={thread} held={held} />
          ))}
        </>
      }
      context={
        conversation && (
          <ContextBar
            stage={thread.messages.value.length ? "begun" : "empty"}
            agentId={conversation.agentId}
            projectId={conversation.projectId}
            folders={thread.folders.value}
            workspace={thread.workspace.value}
            onAgent={(agentId) => change({ agentId }).catch(report)}
            onProject={(projectId) => change({ projectId }).catch(report)}
            onFolders={(workingDirectories) => change({ workingDirectories })}
          />
        )
      }
      controls={bound && <Controls {...bound} onChange={(patch) => change(patch).catch(report)} />}
    />
  );
}

function Controls({
  conversation,
  binding,
  onChange,
}: Bound & { onChange: (patch: Schema["ConversationPatch"]) => void }) {
  const path = { conversation_id: conversation.id };
  const options = useLoaded(
    () => api.get("/conversations/{conversation_id}/effort-options", { path }),
    [binding],
  ).value;
  const { agentId, modelBinding } = conversation;
  const model = modelRef(binding);
  const why = binding.reason === "auto" ? "picker.answersAuto" : "picker.answers";
  return (
    <>
      <ModelPicker
        label={t("picker.label")}
        variant="ghost"
        value={model}
        title={model && !binding.problem ? t(why, { model: modelLabel(model) }) : undefined}
        tone={binding.problem ? "danger" : binding.warning ? "warning" : undefined}
        alternatives={[
          ...agentsDefault(findAgent(agentId), modelBinding === "inherit", () => onChange({ modelBinding: "inherit" })),
          autoRouting(modelBinding === "auto", () => onChange({ modelBinding: "auto" })),
        ]}
        onPick={onChange}
      />
      {options && !binding.problem && (
        <EffortSelect
          label={t("effort.label")}
          variant="ghost"
          options={options}
          value={conversation.effort}
          onChange={(effort) => onChange({ effort })}
        />
      )}
    </>
  );
}

function BindingWarning({ conversation, binding }: Bound) {
  const own = { provider: conversation.providerId, model: conversation.modelId };
  if (binding.problem) return <ProblemNote problem={new Problem(binding.problem, own)} />;
  if (!binding.warning) return null;
  return <Callout tone="warning">{explainNotice({ code: binding.warning, ...own })}</Callout>;
}
