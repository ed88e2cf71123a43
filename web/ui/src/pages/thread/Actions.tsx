import { ChevronDown, CornerDownRight, GitFork, Pencil, Play, RefreshCw, Undo2, X } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { api } from "../../api/http";
import type { Message, ModelRef } from "../../api/types";
import { Badge } from "../../components/Badge";
import { Button, IconButton } from "../../components/Button";
import { ModelList } from "../../components/ModelPicker";
import { Popover } from "../../components/Popover";
import { t } from "../../i18n";
import { titleOf } from "../../state/conversations";
import { modelRef } from "../../state/models";
import { navigate } from "../../state/router";
import { canChat, user } from "../../state/session";
import type { Thread } from "../../state/thread";
import { confirmWith, report } from "../../state/toasts";
import { Editor } from "./Editor";
import { MESSAGE, pathOf } from "./paths";
import { UndoDialog } from "./UndoDialog";
import { Versions } from "./Versions";

const EDITING_TOOLS = ["write_file", "edit_file"];
// The daemon takes titles of up to 500 characters.
const TITLE_ROOM = 450;

interface Props {
  thread: Thread;
  message: Message;
}

export function QuestionActions({ queued, ...about }: Props & { queued: boolean }) {
  const { thread, message } = about;
  const [isEditing, setEditing] = useState(false);
  const row = useRef<HTMLDivElement>(null);
  const wasEditing = useRef(false);
  useLayoutEffect(() => {
    if (wasEditing.current && !isEditing) row.current?.querySelector<HTMLElement>(".edit")?.focus();
    wasEditing.current = isEditing;
  }, [isEditing]);
  const isWorking = thread.isWorking.value;

  if (queued) return <Waiting {...about} />;
  if (isEditing) return <Editor {...about} onClose={() => setEditing(false)} />;
  return (
    <div ref={row} class="message-actions">
      {canChat.value && (
        <>
          <IconButton
            class="small edit"
            icon={Pencil}
            label={t("branch.edit")}
            disabled={isWorking}
            onClick={() => setEditing(true)}
          />
          <Fork {...about} />
        </>
      )}
      <Versions {...about} />
      {canChat.value && !isWorking && thread.lastId.value === message.id && (
        <Button icon={Play} onClick={() => regenerate(about)}>
          {t("branch.answer")}
        </Button>
      )}
    </div>
  );
}

export function ReplyActions(about: Props) {
  const { thread, message } = about;
  const [isUndoing, setUndoing] = useState(false);
  const disabled = thread.isWorking.value;
  const wasUndone = thread.outline.value?.undone.includes(message.id);
  const hasEdited =
    message.turnMeta?.notices.some(({ code }) => code === "child_edited") ||
    message.toolCalls.some(
      ({ name, status }) => EDITING_TOOLS.includes(name) && (status === "succeeded" || status === "unknown"),
    );
  const { provider, model } = message.turnMeta ?? {};
  return (
    <div class="message-actions">
      <Versions {...about} />
      {canChat.value && hasEdited && (
        <Button class="undo" variant="ghost" icon={Undo2} disabled={disabled} onClick={() => setUndoing(true)}>
          {t(wasUndone ? "undo.wasUndone" : "undo.action")}
        </Button>
      )}
      {!canChat.value && wasUndone && <Badge>{t("undo.wasUndone")}</Badge>}
      {canChat.value && (
        <>
          <IconButton
            class="small"
            icon={RefreshCw}
            label={t("branch.regenerate")}
            disabled={disabled}
            onClick={() => regenerate(about)}
          />
          <Popover
            trigger={(opens) => (
              <IconButton
                class="small"
                icon={ChevronDown}
                label={t("branch.regenerateWith")}
                aria-haspopup="listbox"
                disabled={disabled}
                {...opens}
              />
            )}
          >
            {(close) => (
              <ModelList
                label={t("branch.regenerateWith")}
                value={modelRef({ providerId: provider ?? null, modelId: model ?? null })}
                onPick={(picked) => regenerate(about, picked)}
                close={close}
              />
            )}
          </Popover>
          <Fork {...about} />
        </>
      )}
      {isUndoing && <UndoDialog {...about} onClose={() => setUndoing(false)} />}
    </div>
  );
}

function regenerate(about: Props, model?: ModelRef): Promise<void> {
  const body = { provider: model?.providerId, model: model?.modelId };
  return api.post(`${MESSAGE}/regenerate`, { path: pathOf(about), body }).catch(report);
}

function Fork({ thread, message }: Props) {
  const [busy, setBusy] = useState(false);
  if (thread.conversation.value?.parentId) return null;

  async function fork() {
    const original = [...titleOf(thread.conversation.value!)].slice(0, TITLE_ROOM).join("");
    const body = { messageId: message.id, title: t("branch.forkTitle", { title: original }) };
    setBusy(true);
    const { id } = await api
      .post("/conversations/{conversation_id}/fork", { path: { conversation_id: thread.id }, body })
      .finally(() => setBusy(false));
    navigate(`/conversations/${id}`);
    confirmWith(t("branch.forked"));
  }
  return (
    <IconButton
      class="small"
      icon={GitFork}
      label={t("branch.fork")}
      busy={busy}
      onClick={() => busy || fork().catch(report)}
    />
  );
}

function Waiting(about: Props) {
  const path = pathOf(about);
  const steers = about.thread.outline.value?.steering.includes(about.message.id);
  const isOwn = canChat.value && (about.message.authorId ?? user.value?.id) === user.value?.id;
  return (
    <div class="message-actions waiting">
      <p class="note">{t(steers ? "queue.steering" : "thread.queued")}</p>
      {isOwn && !steers && (
        <Button
          variant="ghost"
          icon={CornerDownRight}
          title={t("composer.steer")}
          onClick={() => api.post(`${MESSAGE}/steer`, { path }).catch(report)}
        >
          {t("queue.steer")}
        </Button>
      )}
      {isOwn && (
        <Button variant="ghost" icon={X} onClick={() => api.delete(MESSAGE, { path }).catch(report)}>
          {t("queue.remove")}
        </Button>
      )}
    </div>
  );
}
