import { Archive, ArchiveRestore, Download, FoldVertical, Pencil, Trash } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Conversation } from "../api/types";
import { FormDialog } from "../components/Dialog";
import { Field } from "../components/Form";
import { Menu } from "../components/Menu";
import { t } from "../i18n";
import { changeConversation, deleteConversation, titleOf } from "../state/conversations";
import { draftOf } from "../state/drafts";
import { navigate, path } from "../state/router";
import { confirmWith, report } from "../state/toasts";
import { CompactDialog } from "./CompactDialog";
import { partOnDemand } from "./onDemand";

const ExportDialog = partOnDemand(async () => (await import("../pages/thread/ExportDialog")).ExportDialog);

export function ConversationMenu({ conversation }: { conversation: Conversation }) {
  const [dialog, setDialog] = useState<"rename" | "compact" | "export" | "delete" | null>(null);
  const close = () => setDialog(null);
  const { id } = conversation;
  const isArchived = conversation.status === "archived";

  async function toggleArchived() {
    await changeConversation(id, { status: isArchived ? "idle" : "archived" });
    confirmWith(t(isArchived ? "conversation.wasUnarchived" : "conversation.wasArchived"));
  }

  async function remove() {
    await deleteConversation(id);
    draftOf(id).write("");
    if (path.value === `/conversations/${id}`) navigate("/", { replace: true });
  }

  return (
    <>
      <Menu
        label={t("common.actions", { title: titleOf(conversation) })}
        items={[
          { label: t("conversation.rename"), icon: Pencil, onSelect: () => setDialog("rename") },
          { label: t("compact.action"), icon: FoldVertical, onSelect: () => setDialog("compact") },
          { label: t("export.action"), icon: Download, onSelect: () => setDialog("export") },
          {
            label: t(isArchived ? "conversation.unarchive" : "conversation.archive"),
            icon: isArchived ? ArchiveRestore : Archive,
            onSelect: () => toggleArchived().catch(report),
          },
          { label: t("common.delete"), icon: Trash, destructive: true, onSelect: () => setDialog("delete") },
        ]}
      />
      {dialog === "rename" && (
        <FormDialog
          title={t("conversation.rename")}
          action={t("common.save")}
          onSubmit={(form) => changeConversation(id, { title: form.text("title") })}
          onClose={close}
        >
          <Field
            label={t("conversation.title")}
            name="title"
            defaultValue={conversation.title}
            onFocus={(event) => event.currentTarget.select()}
            autocomplete="off"
            autofocus
            required
          />
        </FormDialog>
      )}
      {dialog === "compact" && <CompactDialog conversationId={id} onClose={close} />}
      {dialog === "export" && <ExportDialog conversationId={id} onClose={close} />}
      {dialog === "delete" && (
        <FormDialog
          title={t("conversation.deleteTitle")}
          action={t("common.delete")}
          destructive
          onSubmit={remove}
          onClose={close}
        >
          <p>{t("conversation.deleteText", { title: titleOf(conversation) })}</p>
        </FormDialog>
      )}
    </>
  );
}
