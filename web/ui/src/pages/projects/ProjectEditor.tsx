import { useState } from "preact/hooks";
import { api } from "../../api/http";
import type { Project } from "../../api/types";
import { Button } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { FormDialog } from "../../components/Dialog";
import { type Entries, Field, SelectField } from "../../components/Form";
import { useLoaded } from "../../components/hooks";
import { t } from "../../i18n";
import { findAgent } from "../../state/models";
import { loadProjects } from "../../state/projects";
import { user } from "../../state/session";
import { shownName } from "../board/names";
import { PeopleChoice } from "../board/PeopleChoice";
import { CoachedPrompt } from "../coach/CoachedPrompt";
import { FolderList, useFolders } from "../folders/FolderList";
import { Granted } from "../folders/Granted";
import { pinsIn, ProjectPins } from "../sources/ProjectPins";
import { colleagueOptions, withKnownColleagues } from "./colleagues";
import { useProjectTypes } from "./ProjectTypes";
import { type EditedStage, StageList } from "./StageList";

export function ProjectEditor({ project, onClose }: { project?: Project; onClose: () => void }) {
  const folders = useFolders(project?.own.workingDirectories ?? []);
  const [stages, setStages] = useState<EditedStage[]>(withKnownColleagues(project?.own.stages ?? []));
  const [typeId, setTypeId] = useState(project?.typeId ?? "general");
  const types = useProjectTypes().value?.types ?? [];
  const type = types.find(({ id }) => id === typeId);
  const people = useLoaded(() => api.get("/people"));
  const members = project?.members ?? [];
  // A member who is locked out is not among those who can be added, and stays all the same.
  const known = new Map([...members, ...(people.value?.people ?? [])].map((person) => [person.id, person]));
  const others = [...known.values()].filter(({ id }) => id !== user.value?.id);

  async function save(form: Entries) {
    const body = {
      name: form.text("name"),
      description: form.text("description"),
      prompt: form.text("prompt"),
      typeId,
      agentId: form.text("agent") || null,
      workingDirectories: folders.result,
      stages,
      members: form.all("members"),
      ...pinsIn(form),
    };
    if (project) await api.patch("/projects/{project_id}", { path: { project_id: project.id }, body });
    else await api.post("/projects", { body });
    await loadProjects();
  }

  const ofType = (value: string | undefined) => value && t("projects.ofType", { value });
  return (
    <FormDialog
      title={project ? t("common.editNamed", project) : t("projects.add")}
      action={t(project ? "common.save" : "common.create")}
      wide
      onSubmit={save}
      onClose={onClose}
    >
      <Field
        label={t("common.name")}
        name="name"
        defaultValue={project?.name}
        maxlength={200}
        autocomplete="off"
        autofocus
        required
      />
      <Field
        label={t("projects.description")}
        name="description"
        defaultValue={project?.description}
        maxlength={2000}
        autocomplete="off"
      />
      <div class="field-pair">
        <div class="field">
          <label for="project-type">{t("projects.type")}</label>
          <select
            id="project-type"
            class="input"
            value={typeId}
            onChange={(event) => setTypeId(event.currentTarget.value)}
          >
            {types.map((one) => (
              <option key={one.id} value={one.id}>
                {shownName(one)}
              </option>
            ))}
          </select>
        </div>
        <SelectField
          label={t("context.agent")}
          name="agent"
          initial={project?.own.agentId}
          options={[["", ofType(findAgent(type?.agentId)?.name) || t("context.assistant")], ...colleagueOptions()]}
        />
      </div>
      <CoachedPrompt
        standing="project"
        label={t("projects.prompt")}
        name="prompt"
        rows={3}
        maxlength={100_000}
        placeholder={t("projects.promptHint")}
        defaultValue={project?.prompt}
      />
      <div class="field">
        <span class="label">{t("context.folders")}</span>
        <p class="hint">{t("projects.foldersHint")}</p>
        <FolderList state={folders}>
          <p class="hint">
            {ofType(type?.workingDirectories.map(({ name }) => name).join(", ")) || t("projects.noFoldersHint")}
          </p>
        </FolderList>
        <Granted />
      </div>
      <ProjectPins of={project?.own} />
      <div class="field">
        <div class="tool-choice-bar">
          <span class="label">{t("projects.stages")}</span>
          <Button
            variant="ghost"
            onClick={() => setStages(stages.length ? [] : withKnownColleagues(type?.stages ?? []))}
          >
            {t(stages.length ? "projects.typesStages" : "projects.ownStages")}
          </Button>
        </div>
        {stages.length ? (
          <StageList stages={stages} onChange={setStages} />
        ) : (
          <p class="hint">{ofType(type?.stages.map(shownName).join(" → "))}</p>
        )}
      </div>
      <PeopleChoice
        label={t("projects.members")}
        hint={t(people.value && !others.length ? "projects.nobodyElse" : "projects.membersHint")}
        name="members"
        people={others}
        chosen={members.map(({ id }) => id)}
      />
      <ProblemNote problem={people.problem} />
    </FormDialog>
  );
}
