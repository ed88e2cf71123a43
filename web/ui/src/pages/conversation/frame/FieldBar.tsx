import { useComputed } from "@preact/signals";
import { t } from "../../../i18n";
import { canChat } from "../../../state/session";
import type { Thread } from "../../../state/thread";
import { RunButton } from "../../background/RunControls";
import { AgentSelect, ProjectSelect } from "../ContextBar";
import { AssigneesField, StageField } from "./boardFields";
import { change } from "./change";
import { OrchestrationField, PriorityField, VoiceField } from "./choices";
import { DueField } from "./DueField";
import { FolderField } from "./Folders";
import { isNarrow } from "./layout";
import { EffortField, ModelField } from "./modelFields";
import { ModeBadges } from "./Status";
import { TagsField } from "./TagsField";

export function FieldBar({ thread }: { thread: Thread }) {
  const hasBegun = useComputed(() => thread.messages.value.length > 0).value;
  const conversation = thread.conversation.value;
  if (!conversation) return null;
  const framed = { thread, conversation };
  return (
    <fieldset aria-label={t("field.label")} disabled={!canChat.value}>
      {isNarrow.value && <ModelField {...framed} />}
      <ProjectSelect value={conversation.projectId} onChange={(projectId) => change(thread, { projectId })} />
      <FolderField {...framed} />
      <AgentSelect value={conversation.agentId} locked={hasBegun} onChange={(agentId) => change(thread, { agentId })} />
      <EffortField {...framed} />
      <OrchestrationField {...framed} />
      {isNarrow.value && <VoiceField {...framed} />}
      <span class="field-divider" />
      <StageField {...framed} />
      {isNarrow.value && <PriorityField {...framed} />}
      <DueField {...framed} />
      <AssigneesField {...framed} />
      <TagsField {...framed} />
      <RunButton conversation={conversation} />
      <ModeBadges {...framed} />
    </fieldset>
  );
}
