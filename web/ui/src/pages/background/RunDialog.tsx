import { api } from "../../api/http";
import type { Conversation } from "../../api/types";
import { FormDialog } from "../../components/Dialog";
import { type Entries, SelectField } from "../../components/Form";
import { TextArea } from "../../components/TextArea";
import { t } from "../../i18n";
import { findProject } from "../../state/projects";
import { report } from "../../state/toasts";
import { colleagueOptions } from "../projects/colleagues";

const ROUTE = "/conversations/{conversation_id}/run";

export function stopRun({ id }: Conversation): Promise<unknown> {
  return api.delete(ROUTE, { path: { conversation_id: id } }).catch(report);
}

export function RunDialog({ card, onClose }: { card: Conversation; onClose: () => void }) {
  const start = (form: Entries) =>
    api.post(ROUTE, {
      path: { conversation_id: card.id },
      body: { agentId: form.text("agentId") || null, instruction: form.text("instruction") },
    });
  return (
    <FormDialog title={t("run.title")} action={t("run.start")} onSubmit={start} onClose={onClose}>
      <p class="hint">{t("run.hint")}</p>
      <SelectField
        label={t("agentKind.colleague")}
        name="agentId"
        options={colleagueOptions()}
        initial={card.agentId ?? findProject(card.projectId)?.agentId}
      />
      <TextArea label={t("run.instruction")} name="instruction" rows={3} placeholder={t("run.instructionHint")} />
    </FormDialog>
  );
}
