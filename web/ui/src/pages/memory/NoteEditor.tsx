import { api } from "../../api/http";
import type { Note } from "../../api/types";
import { Dialog, FormDialog } from "../../components/Dialog";
import { type Entries, Field, SelectField } from "../../components/Form";
import { Link } from "../../components/Link";
import { TextArea } from "../../components/TextArea";
import { t } from "../../i18n";
import { findProject, projectOptions } from "../../state/projects";
import { canChat } from "../../state/session";

interface Props {
  note?: Note;
  /** Where a new note goes at first. */
  projectId?: string;
  onSaved: () => Promise<unknown>;
  onClose: () => void;
}

export function NoteEditor({ note, projectId, onSaved, onClose }: Props) {
  if (note && !canChat.value) {
    return (
      <Dialog title={note.title} wide onClose={onClose}>
        <p class="digest" tabindex={0} dir="auto">
          {note.text}
        </p>
      </Dialog>
    );
  }

  async function save(form: Entries) {
    const body = {
      title: form.text("title"),
      text: form.text("text"),
      projectId: form.text("scope") || null,
      pinned: !!form.text("pinned"),
      localOnly: !!form.text("localOnly"),
    };
    if (note) await api.patch("/memory/notes/{note_id}", { path: { note_id: note.id }, body });
    else await api.post("/memory/notes", { body });
    await onSaved();
  }

  const scopes: [string, string][] = [["", t("notes.global")], ...projectOptions()];
  // Or saving would make it global unasked.
  if (note?.projectId && !findProject(note.projectId)) scopes.push([note.projectId, t("context.project")]);
  return (
    <FormDialog
      title={t(note ? "notes.edit" : "notes.add")}
      action={t("common.save")}
      wide
      onSubmit={save}
      onClose={onClose}
    >
      <Field
        label={t("conversation.title")}
        name="title"
        defaultValue={note?.title}
        placeholder={t("notes.titleHint")}
        maxlength={200}
        autocomplete="off"
      />
      <TextArea label={t("notes.text")} name="text" rows={8} defaultValue={note?.text} autofocus required />
      <SelectField label={t("notes.scope")} name="scope" initial={note ? note.projectId : projectId} options={scopes} />
      <label class="check">
        <input type="checkbox" name="pinned" defaultChecked={note?.pinned} />
        {t("notes.pinned")} <span class="hint">{t("notes.pinnedHint")}</span>
      </label>
      <label class="check">
        <input type="checkbox" name="localOnly" defaultChecked={note?.localOnly} />
        {t("notes.localOnly")} <span class="hint">{t("notes.localOnlyHint")}</span>
      </label>
      {note?.conversationId && (
        <p class="hint">
          <Link href={`/conversations/${note.conversationId}`}>{t("notes.source")}</Link>
        </p>
      )}
    </FormDialog>
  );
}
