import { useState } from "preact/hooks";
import { api } from "../../api/http";
import type { Schema } from "../../api/types";
import { Button } from "../../components/Button";
import { FormDialog } from "../../components/Dialog";
import { effortOptionsOf, EffortSelect } from "../../components/EffortSelect";
import { type Entries, Field, SelectField } from "../../components/Form";
import { useLoaded } from "../../components/hooks";
import { TextArea } from "../../components/TextArea";
import { language, t } from "../../i18n";
import { explain, named } from "../../i18n/explain";
import { directory, findAgent, modelOfAgent } from "../../state/models";
import { projectOptions } from "../../state/projects";
import { colleagueOptions } from "../projects/colleagues";

export type Routine = Schema["RoutineView"];

const PRESETS = { hourly: "0 * * * *", daily: "0 9 * * *", weekdays: "0 9 * * 1-5", weekly: "0 9 * * 1" };

/** On the routine's own clock, if the browser knows its zone. */
export function timesIn(zone: string, times: string[]): string {
  const style = { weekday: "short", month: "short", day: "numeric", hour: "numeric", minute: "2-digit" } as const;
  let format: Intl.DateTimeFormat;
  try {
    format = new Intl.DateTimeFormat(language.value, { ...style, timeZone: zone.trim() });
  } catch {
    format = new Intl.DateTimeFormat(language.value, { ...style, timeZoneName: "short" });
  }
  return times.map((time) => format.format(new Date(time))).join(" · ");
}

export function RoutineEditor({ routine, onClose }: { routine?: Routine; onClose: () => void }) {
  const [schedule, setSchedule] = useState(routine?.schedule ?? PRESETS.daily);
  const [timeZone, setTimeZone] = useState(routine?.timeZone ?? Intl.DateTimeFormat().resolvedOptions().timeZone);
  const [agentId, setAgentId] = useState(findAgent(routine?.agentId ?? null)?.id ?? colleagueOptions()[0]?.[0] ?? "");
  const [effort, setEffort] = useState(routine?.effort ?? null);
  const agent = findAgent(agentId);
  const answering = (agent && modelOfAgent(agent)) ?? directory.value?.defaultModel ?? null;
  const options = useLoaded(() => effortOptionsOf(answering), [agentId]).value;
  const { value, problem } = useLoaded(
    () => api.get("/schedule", { query: { schedule, timeZone } }),
    [schedule, timeZone],
  );

  function save(form: Entries) {
    const texts = { name: form.text("name"), prompt: form.text("prompt"), projectId: form.text("projectId") || null };
    const body = { ...texts, agentId, effort, schedule, timeZone };
    if (!routine) return api.post("/routines", { body });
    return api.patch("/routines/{routine_id}", { path: { routine_id: routine.id }, body });
  }

  return (
    <FormDialog
      title={routine ? t("common.editNamed", routine) : t("routines.add")}
      action={t(routine ? "common.save" : "common.create")}
      wide
      onSubmit={save}
      onClose={onClose}
    >
      <Field
        label={t("common.name")}
        name="name"
        defaultValue={routine?.name}
        maxlength={200}
        autocomplete="off"
        autofocus
        required
      />
      <TextArea
        label={t("routines.prompt")}
        name="prompt"
        rows={4}
        defaultValue={routine?.prompt}
        placeholder={t("routines.promptExample")}
        required
      />
      <div class="routine-fields">
        <div onChange={(event) => setAgentId((event.target as HTMLSelectElement).value)}>
          <SelectField label={t("agentKind.colleague")} name="agentId" options={colleagueOptions()} initial={agentId} />
        </div>
        <SelectField
          label={t("routines.project")}
          name="projectId"
          initial={routine?.projectId}
          options={[["", t("routines.noProject")], ...projectOptions()]}
        />
        <div class="field">
          <span class="label">{t("effort.label")}</span>
          {options && <EffortSelect label={t("effort.label")} options={options} value={effort} onChange={setEffort} />}
        </div>
      </div>
      <div class="routine-fields">
        <Field
          label={t("routines.schedule")}
          hint={t("routines.scheduleHint")}
          value={schedule}
          onInput={(event) => setSchedule(event.currentTarget.value)}
          maxlength={200}
          autocomplete="off"
          required
        />
        <Field
          label={t("routines.timeZone")}
          value={timeZone}
          onInput={(event) => setTimeZone(event.currentTarget.value)}
          list="time-zones"
          maxlength={200}
          autocomplete="off"
          required
        />
        <datalist id="time-zones">
          {Intl.supportedValuesOf("timeZone").map((zone) => (
            <option key={zone} value={zone} />
          ))}
        </datalist>
      </div>
      <div class="routine-presets">
        {Object.entries(PRESETS).map(([name, preset]) => (
          <Button key={name} class="small" aria-pressed={preset === schedule} onClick={() => setSchedule(preset)}>
            {named("routinePreset", name)}
          </Button>
        ))}
      </div>
      <p class={problem ? "hint is-danger" : "hint"} role="status">
        {problem?.values.part
          ? named("scheduleFault", problem.values.part)
          : problem
            ? explain(problem).text
            : value && t("routines.next", { times: timesIn(timeZone, value.nextRuns) })}
      </p>
    </FormDialog>
  );
}
