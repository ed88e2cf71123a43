import { History, Trash } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../../api/http";
import type { Conversation, Schema } from "../../../api/types";
import { useRevision } from "../../../api/useRevision";
import { Badge } from "../../../components/Badge";
import { Button, IconButton } from "../../../components/Button";
import { ProblemNote } from "../../../components/Callout";
import { FormDialog } from "../../../components/Dialog";
import { Empty } from "../../../components/Empty";
import { Choice } from "../../../components/Form";
import { useLoaded } from "../../../components/hooks";
import { t } from "../../../i18n";
import { day, localDay, timeOfDay } from "../../../i18n/format";
import { canChat, user } from "../../../state/session";
import { shownStageName } from "../../board/names";
import type { Framed } from "./change";
import { NoteForm } from "./NoteForm";
import { statusName } from "./Status";

type Entry = Schema["HistoryItem"];

const PAGE_SIZE = 50;

export function HistoryTab({ conversation }: Framed) {
  const { id, projectId, stageId, priority, dueDate } = conversation;
  const [filter, setFilter] = useState<"all" | Entry["kind"]>("all");
  const [limit, setLimit] = useState(PAGE_SIZE);
  const query = { limit, kind: filter === "all" ? undefined : filter };
  const { value, problem, reload } = useLoaded(
    () => api.get("/conversations/{conversation_id}/history", { path: { conversation_id: id }, query }),
    [filter, limit, projectId, stageId, priority, dueDate, conversation.status === "archived", useRevision("rail", id)],
  );
  const days = Map.groupBy(value?.entries ?? [], (entry) => localDay(0, new Date(entry.at)));
  return (
    <div class="rail-stack">
      {canChat.value && <NoteForm conversationId={id} onAdded={reload} />}
      {(days.size > 0 || filter !== "all") && (
        <Choice
          label={t("history.filter")}
          value={filter}
          options={[
            ["all", t("history.all")],
            ["note", t("history.notes")],
            ["change", t("history.changes")],
          ]}
          onChange={setFilter}
        />
      )}
      <ProblemNote problem={problem} />
      {[...days].map(([when, entries]) => (
        <section key={when} class="rail-group">
          <h2 class="caption">{dayName(when)}</h2>
          <ul>
            {entries.map((entry) => (
              <EntryRow key={entry.id} entry={entry} />
            ))}
          </ul>
        </section>
      ))}
      {value && !days.size && <Empty icon={History} text={t("history.empty")} />}
      {value?.hasMore && <Button onClick={() => setLimit(limit * 2)}>{t("list.more")}</Button>}
    </div>
  );
}

function dayName(when: string): string {
  return when === localDay() ? t("list.today") : when === localDay(-1) ? t("list.yesterday") : day(when);
}

function EntryRow({ entry }: { entry: Entry }) {
  const [isDeleting, setDeleting] = useState(false);
  const path = { conversation_id: entry.conversationId, note_id: entry.id };
  const isNote = entry.kind === "note";
  return (
    <li class={`history-entry of-${entry.kind}`}>
      <div class="title-line">
        <Badge tone={isNote ? "accent" : "neutral"}>{t(`history.${entry.kind}`)}</Badge>
        <span class="hint truncate">{entry.author ?? "EYAS"}</span>
        <time class="hint" dateTime={entry.at}>
          {timeOfDay(entry.at)}
        </time>
        {isNote && canChat.value && entry.userId === user.value?.id && (
          <IconButton class="small" icon={Trash} label={t("history.delete")} onClick={() => setDeleting(true)} />
        )}
      </div>
      {entry.field ? (
        <p>
          <span class="change-field">{t(entry.field === "project" ? "context.project" : `field.${entry.field}`)}</span>{" "}
          {valueName(entry.field, entry.old)} → <strong>{valueName(entry.field, entry.new)}</strong>
        </p>
      ) : (
        <p dir="auto">{entry.text}</p>
      )}
      {isDeleting && (
        <FormDialog
          title={t("history.delete")}
          action={t("common.delete")}
          destructive
          onSubmit={() => api.delete("/conversations/{conversation_id}/history/{note_id}", { path })}
          onClose={() => setDeleting(false)}
        >
          <p>{t("history.deleteText")}</p>
        </FormDialog>
      )}
    </li>
  );
}

function valueName(field: NonNullable<Entry["field"]>, value: string | null | undefined): string {
  if (value == null) return t("field.none");
  if (field === "priority") return t(`field.priority.${value as Conversation["priority"]}`);
  if (field === "status") return statusName(value as Conversation["status"]);
  if (field === "stage") return shownStageName(value);
  return field === "due" ? day(value) : value || t("history.otherProject");
}
