import { useRef, useState } from "preact/hooks";
import { api } from "../../../api/http";
import { Button } from "../../../components/Button";
import { ProblemNote } from "../../../components/Callout";
import { Form } from "../../../components/Form";
import { useAction } from "../../../components/hooks";
import { t } from "../../../i18n";
import { noteKeyOf } from "../../../state/drafts";
import { recall, remember } from "../../../state/storage";

/** What is typed survives a change of tab and a reload. */
export function NoteForm({ conversationId, onAdded }: { conversationId: string; onAdded: () => void }) {
  const key = noteKeyOf(conversationId);
  const [text, setText] = useState(() => recall(key) ?? "");
  const area = useRef<HTMLTextAreaElement>(null);
  const { busy, problem, run } = useAction();

  function write(typed: string) {
    setText(typed);
    remember(key, typed);
  }

  async function add() {
    if (!text.trim()) return;
    const path = { conversation_id: conversationId };
    await api.post("/conversations/{conversation_id}/history", { path, body: { text } });
    if (area.current?.value === text || !area.current) write("");
    area.current?.focus();
    onAdded();
  }

  return (
    <Form class="note-form" onSubmit={() => run(add)}>
      <textarea
        ref={area}
        class="input"
        rows={1}
        dir="auto"
        aria-label={t("history.write")}
        placeholder={t("history.write")}
        value={text}
        onInput={(event) => write(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && run(add)}
      />
      <ProblemNote problem={problem} />
      {text.trim() && (
        <footer>
          <span class="hint">{t("history.unread")}</span>
          <Button type="submit" variant="primary" busy={busy}>
            {t("history.add")}
          </Button>
        </footer>
      )}
    </Form>
  );
}
