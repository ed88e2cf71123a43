import { BookMarked, Box, Pin, Plus, Trash } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import type { Note } from "../../api/types";
import { Button, IconButton } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { FormDialog } from "../../components/Dialog";
import { EmptyCard } from "../../components/Empty";
import { SearchBox } from "../../components/Form";
import { useChanges, useLoaded } from "../../components/hooks";
import { Select } from "../../components/Select";
import { useTypedSearch } from "../../components/typing";
import { t } from "../../i18n";
import { date } from "../../i18n/format";
import { Section } from "../../shell/Page";
import { findProject, projectOptions } from "../../state/projects";
import { canChat } from "../../state/session";
import { NoteEditor } from "./NoteEditor";

interface Filter {
  q: string;
  scope: string | null;
  pinned?: true;
  pages: number;
}

/** From the start, since a change moves a note to the top. */
async function load({ pages, ...query }: Filter) {
  let { notes, nextCursor } = await api.get("/memory/notes", { query });
  for (let page = 1; page < pages && nextCursor; page++) {
    const next = await api.get("/memory/notes", { query: { ...query, cursor: nextCursor } });
    [notes, nextCursor] = [[...notes, ...next.notes], next.nextCursor];
  }
  return { notes, hasMore: !!nextCursor };
}

export function Notes({ onChanged }: { onChanged: () => Promise<void> }) {
  const [filter, setFilter] = useState<Filter>({ q: "", scope: null, pages: 1 });
  const { value, problem, reload } = useLoaded(() => load(filter), [filter]);
  const [editing, setEditing] = useState<Note | "new" | null>(null);
  const [deleting, setDeleting] = useState<Note | null>(null);
  const changes = useChanges();

  const narrow = (change: Partial<Filter>) => setFilter((old) => ({ ...old, ...change, pages: 1 }));
  const changed = () => Promise.all([reload(), onChanged()]);
  const pin = ({ id, pinned }: Note) =>
    changes.apply(
      api.patch("/memory/notes/{note_id}", { path: { note_id: id }, body: { pinned: !pinned } }).then(changed),
    );
  const search = useTypedSearch((q) => narrow({ q }));

  const add = (
    <Button icon={Plus} onClick={() => setEditing("new")}>
      {t("notes.add")}
    </Button>
  );
  return (
    <Section title={t("notes.title")} hint={t("notes.hint")} actions={canChat.value && add}>
      <div class="note-filter">
        <SearchBox label={t("notes.search")} {...search} />
        <Select
          label={t("notes.scope")}
          icon={Box}
          value={filter.scope}
          options={[[null, t("notes.all")], ["global", t("notes.global")], ...projectOptions()]}
          onChange={(scope) => narrow({ scope })}
        />
        <IconButton
          icon={Pin}
          label={t("notes.onlyPinned")}
          aria-pressed={!!filter.pinned}
          onClick={() => narrow({ pinned: filter.pinned ? undefined : true })}
        />
      </div>
      <ProblemNote problem={problem ?? changes.problem} />
      {value?.notes.length === 0 && (
        <EmptyCard
          icon={BookMarked}
          text={t(filter.q || filter.scope || filter.pinned ? "notes.noMatch" : "notes.empty")}
        />
      )}
      <ul class="card rows">
        {value?.notes.map((note) => (
          <li key={note.id} class="row note-row">
            <button type="button" aria-haspopup="dialog" onClick={() => setEditing(note)}>
              <strong class="truncate" dir="auto">
                {note.title}
              </strong>
              {note.text !== note.title && (
                <span class="excerpt" dir="auto">
                  {note.text.slice(0, 400)}
                </span>
              )}
              <span class="hint">{facts(note)}</span>
            </button>
            {canChat.value && (
              <>
                <IconButton
                  icon={Pin}
                  label={t("notes.pin", note)}
                  aria-pressed={note.pinned}
                  onClick={() => pin(note)}
                />
                <IconButton
                  icon={Trash}
                  label={t("common.deleteNamed", { name: note.title })}
                  onClick={() => setDeleting(note)}
                />
              </>
            )}
          </li>
        ))}
      </ul>
      {value?.hasMore && (
        <Button variant="ghost" onClick={() => setFilter({ ...filter, pages: filter.pages + 1 })}>
          {t("list.more")}
        </Button>
      )}
      {editing && (
        <NoteEditor
          note={editing === "new" ? undefined : editing}
          projectId={findProject(filter.scope)?.id}
          onSaved={changed}
          onClose={() => setEditing(null)}
        />
      )}
      {deleting && (
        <FormDialog
          title={t("notes.deleteTitle")}
          action={t("common.delete")}
          destructive
          onSubmit={() => api.delete("/memory/notes/{note_id}", { path: { note_id: deleting.id } }).then(changed)}
          onClose={() => setDeleting(null)}
        >
          <p>{t("notes.deleteText", deleting)}</p>
        </FormDialog>
      )}
    </Section>
  );
}

function facts({ projectId, author, localOnly, updatedAt }: Note): string {
  const scope = projectId ? (findProject(projectId)?.name ?? t("context.project")) : t("notes.global");
  return [scope, t(`author.${author}`), localOnly && t("notes.localOnly"), date(updatedAt)].filter(Boolean).join(" · ");
}
