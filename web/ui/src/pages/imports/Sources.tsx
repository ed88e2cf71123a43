import { FileUp, FolderUp } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import { Button } from "../../components/Button";
import { Callout, ProblemNote } from "../../components/Callout";
import { FileChooser } from "../../components/FileChooser";
import { type Entries, Field, Form } from "../../components/Form";
import { useAction } from "../../components/hooks";
import { t } from "../../i18n";
import { bytes } from "../../i18n/format";
import { Section } from "../../shell/Page";
import { projectOptions } from "../../state/projects";
import { canChat, isAdmin } from "../../state/session";
import { send, sending } from "./sending";

export function Sources({ onChanged }: { onChanged: () => Promise<void> }) {
  const [projectId, setProjectId] = useState<string | null>(null);
  const [upload, host] = [useAction(), useAction()];

  if (!canChat.value) return <Callout>{t("import.guest")}</Callout>;

  const chosen = (files: File[]) => upload.run(() => send(files, projectId).then(onChanged));

  async function preview(form: Entries) {
    const { id } = await api.post("/imports", { body: { path: form.text("path"), projectId } });
    await api.post("/imports/{import_id}/preview", { path: { import_id: id } });
    await onChanged();
  }

  const progress = sending.value;
  return (
    <>
      <Section title={t("import.what")} hint={t("import.whatHint")}>
        <div class="card import-card">
          <div class="field">
            <label for="import-scope">{t("import.scope")}</label>
            <select
              id="import-scope"
              class="input"
              disabled={!!progress}
              onChange={(event) => setProjectId(event.currentTarget.value || null)}
            >
              {[["", t("notes.global")], ...projectOptions()].map(([id, name]) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </select>
            <p class="hint">{t("import.scopeHint")}</p>
          </div>
        </div>
      </Section>
      <Section title={t("import.upload")} hint={t("import.uploadHint")}>
        <div class="card import-card">
          {progress ? (
            <div class="import-line">
              <progress value={progress.sent} max={progress.total} aria-label={t("import.upload")} />
              <span class="hint">{t("import.sent", { sent: bytes(progress.sent), total: bytes(progress.total) })}</span>
              <Button onClick={() => (sending.value = { ...progress, stopped: true })}>{t("common.cancel")}</Button>
            </div>
          ) : (
            <div class="import-line">
              <FileChooser onFiles={chosen}>
                {(open) => (
                  <Button variant="primary" icon={FileUp} onClick={open}>
                    {t("import.chooseFiles")}
                  </Button>
                )}
              </FileChooser>
              <FileChooser webkitdirectory onFiles={chosen}>
                {(open) => (
                  <Button icon={FolderUp} onClick={open}>
                    {t("import.chooseFolder")}
                  </Button>
                )}
              </FileChooser>
            </div>
          )}
          <ProblemNote problem={upload.problem} />
          <p class="hint">{t("import.howToExport")}</p>
        </div>
      </Section>
      {isAdmin.value && (
        <Section title={t("import.host")} hint={t("import.hostHint")}>
          <Form class="card import-card" onSubmit={(form) => host.run(() => preview(form))}>
            <Field label={t("sources.folder")} name="path" placeholder="~/Notes" autocomplete="off" required />
            <ProblemNote problem={host.problem} />
            <div class="import-line">
              <Button type="submit" busy={host.busy} disabled={!!progress}>
                {t("import.preview")}
              </Button>
            </div>
          </Form>
        </Section>
      )}
    </>
  );
}
