import type { Conversation, Schema } from "../../api/types";
import { FormDialog } from "../../components/Dialog";
import { type Entries, Field, SelectField } from "../../components/Form";
import { t } from "../../i18n";
import { changeConversation, titleOf } from "../../state/conversations";
import type { Person } from "./names";
import { PeopleChoice } from "./PeopleChoice";
import { priorityOptions } from "./priorities";

export function CardEditor({ card, people, onClose }: { card: Conversation; people: Person[]; onClose: () => void }) {
  /** Only what was changed here is sent, so that it does not undo what someone else has changed meanwhile. */
  function save(form: Entries) {
    const entered = {
      title: form.text("title") || card.title,
      priority: form.text("priority"),
      dueDate: form.text("dueDate") || null,
      assignees: form.all("assignees"),
      tags: form.text("tags") === card.tags.join(", ") ? card.tags : form.text("tags").split(","),
    };
    const changed = Object.entries(entered).filter(
      ([name, value]) => JSON.stringify(value) !== JSON.stringify(card[name as keyof typeof entered]),
    );
    return changeConversation(card.id, Object.fromEntries(changed) as Schema["ConversationPatch"]);
  }

  return (
    <FormDialog
      title={t("common.editNamed", { name: titleOf(card) })}
      action={t("common.save")}
      onSubmit={save}
      onClose={onClose}
    >
      <Field label={t("conversation.title")} name="title" defaultValue={card.title} maxlength={500} autofocus />
      <div class="field-pair">
        <SelectField label={t("board.priority")} name="priority" initial={card.priority} options={priorityOptions()} />
        <Field label={t("board.dueBy")} name="dueDate" type="date" max="9999-12-31" defaultValue={card.dueDate ?? ""} />
      </div>
      <PeopleChoice label={t("field.assignees")} name="assignees" people={people} chosen={card.assignees} />
      <Field label={t("field.tags")} hint={t("board.tagsHint")} name="tags" defaultValue={card.tags.join(", ")} />
    </FormDialog>
  );
}
