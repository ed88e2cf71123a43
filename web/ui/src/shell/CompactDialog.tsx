import { useState } from "preact/hooks";
import { api } from "../api/http";
import type { Schema } from "../api/types";
import { Button } from "../components/Button";
import { Callout, ProblemNote } from "../components/Callout";
import { Dialog } from "../components/Dialog";
import { Form } from "../components/Form";
import { useAction } from "../components/hooks";
import { t } from "../i18n";
import { number } from "../i18n/format";
import { confirmWith } from "../state/toasts";

export function CompactDialog({ conversationId, onClose }: { conversationId: string; onClose: () => void }) {
  const path = { conversation_id: conversationId };
  const [done, setDone] = useState<Schema["Compacted"] | null>(null);
  const { busy, problem, run } = useAction();

  const compact = async () => setDone(await api.post("/conversations/{conversation_id}/compact", { path }));
  async function undo() {
    await api.delete("/conversations/{conversation_id}/compact", { path });
    confirmWith(t("compact.undone"));
  }

  return (
    <Dialog title={t("compact.title")} onClose={onClose}>
      <Form onSubmit={() => (done ? onClose() : run(compact))}>
        {done ? <Result {...done} /> : <p>{t("compact.text")}</p>}
        <ProblemNote problem={problem} />
        <footer>
          <Button variant="ghost" onClick={() => run(undo, onClose)}>
            {t(done ? "compact.undo" : "compact.undoEarlier")}
          </Button>
          <Button type="submit" variant="primary" busy={busy} autofocus>
            {t(done ? "common.done" : "compact.action")}
          </Button>
        </footer>
      </Form>
    </Dialog>
  );
}

function Result({ messages, digest, summarised, tokensBefore, tokensAfter }: Schema["Compacted"]) {
  const label = t(summarised ? "compact.summary" : "compact.excerpts");
  return (
    <>
      <Callout tone={tokensAfter < tokensBefore ? "success" : "neutral"}>
        {t("compact.sizes", { count: number(messages), before: number(tokensBefore), after: number(tokensAfter) })}
      </Callout>
      <div class="field">
        <span class="caption">{label}</span>
        <p class="digest" role="region" aria-label={label} tabindex={0} dir="auto">
          {digest}
        </p>
      </div>
    </>
  );
}
