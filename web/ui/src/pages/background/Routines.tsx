import { CalendarClock, History, Pencil, Play, Plus, Trash } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import { useRevision } from "../../api/useRevision";
import { Button, IconButton } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { DeleteDialog, Dialog } from "../../components/Dialog";
import { Empty, EmptyCard, Loading } from "../../components/Empty";
import { Switch } from "../../components/Form";
import { useLoaded } from "../../components/hooks";
import { Link } from "../../components/Link";
import { Menu } from "../../components/Menu";
import { t } from "../../i18n";
import { dateAndTime } from "../../i18n/format";
import { Column, Page, Section } from "../../shell/Page";
import { findAgent } from "../../state/models";
import { findProject } from "../../state/projects";
import { canChat } from "../../state/session";
import { report } from "../../state/toasts";
import { type Routine, RoutineEditor, timesIn } from "./RoutineEditor";
import { causeOf, RunState } from "./RunState";

const ONE = "/routines/{routine_id}";

export function Routines() {
  const [isAdding, setAdding] = useState(false);
  const { value, problem } = useLoaded(() => api.get("/routines"), [useRevision("routines")]);
  const add = (
    <Button icon={Plus} onClick={() => setAdding(true)}>
      {t("routines.add")}
    </Button>
  );
  return (
    <Page title={t("routines.title")}>
      <Column>
        <ProblemNote problem={problem} />
        <Section title={t("routines.yours")} hint={t("routines.hint")} actions={canChat.value && add}>
          {!value && !problem && <Loading />}
          {value?.routines.length === 0 ? (
            <EmptyCard icon={CalendarClock} text={t(canChat.value ? "routines.empty" : "routines.emptyForGuests")} />
          ) : (
            <ul class="card rows">
              {value?.routines.map((routine) => (
                <RoutineRow key={routine.id} routine={routine} />
              ))}
            </ul>
          )}
        </Section>
      </Column>
      {isAdding && <RoutineEditor onClose={() => setAdding(false)} />}
    </Page>
  );
}

function RoutineRow({ routine }: { routine: Routine }) {
  const [shown, show] = useState<"editor" | "history" | "delete" | null>(null);
  const { name, paused, lastRun, schedule, timeZone, nextRuns } = routine;
  const [path, close] = [{ routine_id: routine.id }, () => show(null)];
  const facts = [findAgent(routine.agentId)?.name, findProject(routine.projectId)?.name, timeZone];
  const items = [
    { label: t("routines.history"), icon: History, onSelect: () => show("history") },
    { label: t("common.edit"), icon: Pencil, onSelect: () => show("editor") },
    { label: t("common.delete"), icon: Trash, onSelect: () => show("delete") },
  ];
  return (
    <li class="row routine">
      <div class="routine-text">
        <strong class="truncate">{name}</strong>
        <p class="hint">
          <code>{schedule}</code> {facts.filter(Boolean).join(" · ")}
        </p>
        <p class="hint">{paused ? t("routines.paused") : t("routines.next", { times: timesIn(timeZone, nextRuns) })}</p>
      </div>
      <div class="routine-controls">
        {lastRun?.conversationId ? (
          <Link class="plain" href={`/conversations/${lastRun.conversationId}`}>
            <RunState run={lastRun} />
          </Link>
        ) : (
          lastRun && <RunState run={lastRun} />
        )}
        <Switch
          label={t("routines.active", { name })}
          checked={!paused}
          onChange={(isOn) => api.patch(ONE, { path, body: { paused: !isOn } }).catch(report)}
        />
        <IconButton
          icon={Play}
          label={t("routines.runNow", { name })}
          onClick={() => api.post("/routines/{routine_id}/runs", { path }).catch(report)}
        />
        <Menu label={t("common.actions", { title: name })} items={items} />
      </div>
      {shown === "editor" && <RoutineEditor routine={routine} onClose={close} />}
      {shown === "history" && <RoutineHistory routine={routine} onClose={close} />}
      {shown === "delete" && (
        <DeleteDialog
          name={routine.name}
          text={t("routines.deleteText")}
          onSubmit={() => api.delete(ONE, { path })}
          onClose={close}
        />
      )}
    </li>
  );
}

function RoutineHistory({ routine, onClose }: { routine: Routine; onClose: () => void }) {
  const { value, problem } = useLoaded(
    () => api.get("/routines/{routine_id}/runs", { path: { routine_id: routine.id } }),
    [useRevision("routines")],
  );
  return (
    <Dialog title={t("routines.historyOf", routine)} drawer onClose={onClose}>
      <ProblemNote problem={problem} />
      {!value && !problem && <Loading />}
      {value?.runs.length === 0 && <Empty icon={History} text={t("routines.noRuns")} />}
      <ul class="routine-runs">
        {value?.runs.map((run) => (
          <li key={run.id}>
            {run.conversationId ? (
              <Link href={`/conversations/${run.conversationId}`}>{dateAndTime(run.createdAt)}</Link>
            ) : (
              <span>{dateAndTime(run.createdAt)}</span>
            )}
            <RunState run={run} />
            {causeOf(run) && <p class="hint">{causeOf(run)}</p>}
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
