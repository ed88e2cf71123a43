import { t } from "../../../i18n";
import { canChat } from "../../../state/session";
import type { Thread } from "../../../state/thread";
import { AgentSelect, ProjectSelect } from "../ContextBar";
import { change } from "./change";
import { OrchestrationField, PriorityField, VoiceField } from "./choices";
import { DueField } from "./DueField";
import { FolderField } from "./Folders";
import { isNarrow } from "./layout";
import { EffortField, ModelField } from "./modelFields";
import { TagsField } from "./TagsField";

export function FieldBar({ thread }: { thread: Thread }) {
  const conversation = thread.conversation.value;
  if (!conversation) return null;
  const framed = { thread, conversation };
  return (
    <fieldset aria-label={t("field.label")} disabled={!canChat.value}>
      {isNarrow.value && <ModelField {...framed} />}
      <ProjectSelect value={conversation.projectId} onChange={(projectId) => change(thread, { projectId })} />
      <FolderField {...framed} />
      <AgentSelect
        value={conversation.agentId}
        locked={thread.messages.value.length > 0}
        onChange={(agentId) => change(thread, { agentId })}
      />
      <EffortField {...framed} />
      <OrchestrationField {...framed} />
      {isNarrow.value && <PriorityField {...framed} />}
      {isNarrow.value && <VoiceField {...framed} />}
      <DueField {...framed} />
      <TagsField {...framed} />
    </fieldset>
  );
}
