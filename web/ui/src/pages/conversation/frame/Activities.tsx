import { CalendarCheck, Circle, CircleCheck, Plus, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../../api/http";
import type { Schema } from "../../../api/types";
import { useRevision } from "../../../api/useRevision";
import { Button, IconButton } from "../../../components/Button";
import { ProblemNote } from "../../../components/Callout";
import { FormDialog } from "../../../components/Dialog";
import { Disclosure } from "../../../components/Disclosure";
import { Empty } from "../../../components/Empty";
import { Field, SelectField } from "../../../components/Form";
import { useLoaded } from "../../../components/hooks";
import { t } from "../../../i18n";
import { day, localDay } from "../../../i18n/format";
import { canChat } from "../../../state/session";
import { report } from "../../../state/toasts";
import type { Framed } from "./change";

type Activity = Schema["ActivityView"];

const TYPES = ["task", "follow_up", "review", "call", "meeting"] as const;
const OPEN_GROUPS = ["overdue", "today", "planned"] as const;

export function ActivitiesTab({ thread }: Framed) {
  const [isPlanning, setPlanning] = useState(false);
  const path = { conversation_id: thread.id };
  const { value, problem, reload } = useLoaded(
    () => api.get("/conversations/{conversation_id}/activities", { path, query: { today: localDay() } }),
    [localDay(), useRevision("rail", thread.id)],
  );
  const groups = Map.groupBy(value?.activities ?? [], (activity) => activity.group);
  const list = (group: Activity["group"]) => (
    <ul>
      {groups.get(group)?.map((activity) => (
        <Row key={activity.id} activity={activity} onChanged={reload} />
      ))}
    </ul>
  );
  return (
    <div class="rail-stack">
      {canChat.value && (
        <Button icon={Plus} aria-haspopup="dialog" onClick={() => setPlanning(true)}>
          {t("activity.open")}
        </Button>
      )}
      <ProblemNote problem={problem} />
      {OPEN_GROUPS.filter((group) => groups.has(group)).map((group) => (
        <section key={group} class="rail-group" aria-label={t(`activity.${group}`)}>
          <h2 class={group === "overdue" ? "caption is-danger" : "caption"}>{t(`activity.${group}`)}</h2>
          {list(group)}
        </section>
      ))}
      {value && !groups.size && <Empty icon={CalendarCheck} text={t("activity.empty")} />}
      {groups.has("done") && (
        <Disclosure
          class="rail-group"
          summary={<span class="caption">{t("activity.done", { count: groups.get("done")?.length })}</span>}
        >
          {list("done")}
        </Disclosure>
      )}
      {isPlanning && (
        <FormDialog
          title={t("activity.plan")}
          action={t("activity.plan")}
          onSubmit={async (form) => {
            const body = {
              type: form.text("type") as Activity["type"],
              summary: form.text("summary"),
              dueDate: form.text("due"),
            };
            await api.post("/conversations/{conversation_id}/activities", { path, body });
            await reload();
          }}
          onClose={() => setPlanning(false)}
        >
          <SelectField
            label={t("activity.type")}
            name="type"
            options={TYPES.map((type) => [type, t(`activity.type.${type}`)])}
          />
          <Field
            label={t("activity.summary")}
            name="summary"
            placeholder={t("folders.optional")}
            maxlength={200}
            autocomplete="off"
            autofocus
          />
          <Field
            label={t("activity.due")}
            name="due"
            type="date"
            defaultValue={localDay(1)}
            max="9999-12-31"
            required
          />
        </FormDialog>
      )}
    </div>
  );
}

function Row({ activity, onChanged }: { activity: Activity; onChanged: () => void }) {
  const route = "/conversations/{conversation_id}/activities/{activity_id}";
  const path = { conversation_id: activity.conversationId, activity_id: activity.id };
  const [type, isDone] = [t(`activity.type.${activity.type}`), activity.group === "done"];
  const name = activity.summary || type;
  return (
    <li class={isDone ? "rail-row done" : "rail-row"}>
      <IconButton
        class="small"
        icon={isDone ? CircleCheck : Circle}
        label={t(isDone ? "activity.reopen" : "activity.markDone", { name })}
        disabled={!canChat.value}
        onClick={() => api.patch(route, { path, body: { done: !isDone } }).then(onChanged, report)}
      />
      <div>
        <p dir="auto">{name}</p>
        <p class="hint">{[activity.summary && type, day(activity.dueDate)].filter(Boolean).join(" · ")}</p>
      </div>
      {canChat.value && (
        <IconButton
          class="small"
          icon={X}
          label={t("activity.delete", { name })}
          onClick={() => api.delete(route, { path }).then(onChanged, report)}
        />
      )}
    </li>
  );
}
