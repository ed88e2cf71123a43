import { FolderSearch, Pencil, Plus, RefreshCw, Trash } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import { Problem } from "../../api/problem";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { FormDialog } from "../../components/Dialog";
import { EmptyCard, Loading } from "../../components/Empty";
import { type Entries, Field } from "../../components/Form";
import { Menu } from "../../components/Menu";
import { t } from "../../i18n";
import { dateAndTime, number } from "../../i18n/format";
import { Column, Page, Section } from "../../shell/Page";
import { isAdmin } from "../../state/session";
import { report } from "../../state/toasts";
import { SourceStatus } from "./SourceChoice";
import { nameOf, type Source, useSources } from "./useSources";

const at = ({ id }: Source) => ({ path: { source_id: id } });

export function SearchSources() {
  const { sources, problem, reload } = useSources();
  const [editing, setEditing] = useState<Source | "new" | null>(null);
  const [removing, setRemoving] = useState<Source | null>(null);
  const add = isAdmin.value && (
    <Button icon={Plus} onClick={() => setEditing("new")}>
      {t("sources.add")}
    </Button>
  );
  const reindex = (source: Source) => api.post("/search-sources/{source_id}/index", at(source)).then(reload, report);
  return (
    <Page title={t("sources.title")}>
      <Column>
        <Section title={t("sources.indexed")} hint={t("sources.hint")} actions={add}>
          <ProblemNote problem={problem} />
          {!sources && !problem && <Loading />}
          {sources?.length === 0 && (
            <EmptyCard icon={FolderSearch} text={t(isAdmin.value ? "sources.empty" : "sources.askAdmin")} />
          )}
          <ul class="card rows">
            {sources?.map((source) => (
              <li key={source.id} class="row source-row">
                <Facts source={source} />
                <SourceStatus source={source} />
                {isAdmin.value && (
                  <Menu
                    label={t("common.actions", { title: nameOf(source) })}
                    items={[
                      { label: t("sources.reindex"), icon: RefreshCw, onSelect: () => reindex(source) },
                      { label: t("common.edit"), icon: Pencil, onSelect: () => setEditing(source) },
                      {
                        label: t("common.remove"),
                        icon: Trash,
                        destructive: true,
                        onSelect: () => setRemoving(source),
                      },
                    ]}
                  />
                )}
                {source.error && <ProblemNote problem={Problem.fromAnswer(500, source.error)} quiet />}
              </li>
            ))}
          </ul>
        </Section>
      </Column>
      {editing && (
        <Editor source={editing === "new" ? undefined : editing} onSaved={reload} onClose={() => setEditing(null)} />
      )}
      {removing && (
        <FormDialog
          title={t("sources.removeNamed", { name: nameOf(removing) })}
          action={t("common.remove")}
          destructive
          onSubmit={() => api.delete("/search-sources/{source_id}", at(removing)).then(reload)}
          onClose={() => setRemoving(null)}
        >
          <p>{t("sources.removeText")}</p>
        </FormDialog>
      )}
    </Page>
  );
}

function Facts({ source }: { source: Source }) {
  const { indexedAt, done, total } = source;
  const counts = { files: number(source.files), skipped: number(source.skipped) };
  return (
    <div>
      <span class="title-line">
        <strong class="truncate">{source.label}</strong>
        {source.version && <Badge>{source.version}</Badge>}
      </span>
      <p class="hint truncate" title={source.path}>
        {source.path}
      </p>
      {total > 0 ? (
        <p class="hint source-progress">
          <progress value={done} max={total} aria-label={t("sources.indexing")} />
          {t("sources.progress", { done: number(done), total: number(total) })}
        </p>
      ) : (
        indexedAt && <p class="hint">{t("sources.counts", { ...counts, time: dateAndTime(indexedAt) })}</p>
      )}
    </div>
  );
}

function Editor({ source, onSaved, onClose }: { source?: Source; onSaved: () => Promise<void>; onClose: () => void }) {
  async function save(form: Entries) {
    const body = { label: form.text("label"), version: form.text("version") };
    if (source) await api.patch("/search-sources/{source_id}", { ...at(source), body });
    else await api.post("/search-sources", { body: { ...body, path: form.text("path") } });
    await onSaved();
  }
  return (
    <FormDialog
      title={source ? t("common.editNamed", { name: nameOf(source) }) : t("sources.add")}
      action={t(source ? "common.save" : "common.add")}
      onSubmit={save}
      onClose={onClose}
    >
      {!source && (
        <Field
          label={t("sources.folder")}
          hint={t("sources.folderHint")}
          name="path"
          autocomplete="off"
          autofocus
          required
        />
      )}
      <Field
        label={t("sources.label")}
        name="label"
        defaultValue={source?.label}
        maxlength={200}
        autocomplete="off"
        autofocus={!!source}
        required={!!source}
      />
      <Field
        label={t("sources.version")}
        hint={t("sources.versionHint")}
        name="version"
        defaultValue={source?.version}
        maxlength={100}
        autocomplete="off"
      />
    </FormDialog>
  );
}
