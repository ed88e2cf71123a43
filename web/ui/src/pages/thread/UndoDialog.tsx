import { api } from "../../api/http";
import type { Message } from "../../api/types";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { Callout, ProblemNote } from "../../components/Callout";
import { Dialog } from "../../components/Dialog";
import { Loading } from "../../components/Empty";
import { Form } from "../../components/Form";
import { useAction, useLoaded } from "../../components/hooks";
import { t } from "../../i18n";
import type { Thread } from "../../state/thread";
import { confirmWith } from "../../state/toasts";
import { legible } from "../tools/legible";
import { MESSAGE, pathOf } from "./paths";

export function UndoDialog({ onClose, ...about }: { thread: Thread; message: Message; onClose: () => void }) {
  const path = pathOf(about);
  const preview = useLoaded(() => api.get(`${MESSAGE}/undo`, { path }));
  const { busy, problem, run } = useAction();
  const files = preview.value?.files;
  const canUndo = files?.some(({ state }) => state === "ready");
  const skipConflicts = !!files?.some(({ state }) => state !== "ready" && state !== "undone");

  async function undo() {
    try {
      await api.post(`${MESSAGE}/undo`, { path, body: { skipConflicts } });
    } catch (error) {
      await preview.reload();
      throw error;
    }
    confirmWith(t("undo.done"));
  }

  return (
    <Dialog title={t("undo.action")} onClose={onClose}>
      <Form onSubmit={() => run(undo, onClose)}>
        {!files && !preview.problem && <Loading />}
        {files?.length === 0 && <p>{t("undo.none")}</p>}
        {!!files?.length && (
          <ul class="undo-files">
            {files.map(({ path, action, state }) => (
              <li key={path}>
                <code>{legible(path)}</code>
                <Badge tone={state === "ready" ? "neutral" : state === "undone" ? "success" : "warning"}>
                  {t(state === "ready" ? `undo.${action}` : `undoState.${state}`)}
                </Badge>
              </li>
            ))}
          </ul>
        )}
        {skipConflicts && <Callout tone="warning">{t("undo.conflicts")}</Callout>}
        <p class="hint">{t("undo.limits")}</p>
        <ProblemNote problem={problem ?? preview.problem} />
        <footer>
          <Button onClick={onClose}>{t("common.cancel")}</Button>
          {canUndo && (
            <Button type="submit" variant="primary" busy={busy}>
              {t(skipConflicts ? "undo.rest" : "undo.all")}
            </Button>
          )}
        </footer>
      </Form>
    </Dialog>
  );
}
