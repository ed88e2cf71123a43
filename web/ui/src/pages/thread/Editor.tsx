import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { api } from "../../api/http";
import type { Message } from "../../api/types";
import { Button } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { Form } from "../../components/Form";
import { useAction } from "../../components/hooks";
import { t } from "../../i18n";
import { newSendKey } from "../../state/sending";
import type { Thread } from "../../state/thread";
import { MESSAGE, pathOf } from "./paths";

export function Editor({ thread, message, onClose }: { thread: Thread; message: Message; onClose: () => void }) {
  const input = useRef<HTMLTextAreaElement>(null);
  const [content, setContent] = useState(message.content);
  const idempotencyKey = useMemo(newSendKey, [content]);
  const { busy, problem, run } = useAction();
  const isEmpty = !content.trim() && !message.attachments.length;
  useLayoutEffect(() => {
    input.current?.focus();
    input.current?.setSelectionRange(content.length, content.length);
  }, []);

  function send(privacy?: "mask") {
    const body = { content, idempotencyKey, privacy };
    if (!isEmpty) void run(() => api.post(`${MESSAGE}/edit`, { path: pathOf({ thread, message }), body }));
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Escape") onClose();
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) send();
  }

  return (
    <Form class="message-editor" onSubmit={() => send()}>
      <textarea
        ref={input}
        class="input"
        dir="auto"
        aria-label={t("branch.edit")}
        value={content}
        onInput={(event) => setContent(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <ProblemNote problem={problem} />
      <footer>
        <p class="hint">{t("branch.editHint")}</p>
        <Button onClick={onClose}>{t("common.cancel")}</Button>
        {problem?.code === "privacy_blocked" && <Button onClick={() => send("mask")}>{t("branch.sendMasked")}</Button>}
        <Button type="submit" variant="primary" busy={busy} disabled={isEmpty}>
          {t("branch.send")}
        </Button>
      </footer>
    </Form>
  );
}
