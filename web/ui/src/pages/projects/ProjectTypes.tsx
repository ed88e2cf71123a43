import { Pencil, Plus, Shapes, Trash } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import type { Schema } from "../../api/types";
import { Button, IconButton } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { DeleteDialog, FormDialog } from "../../components/Dialog";
import { type Entries, Field, SelectField } from "../../components/Form";
import { useLoaded } from "../../components/hooks";
import { t } from "../../i18n";
import { Section } from "../../shell/Page";
import { projects } from "../../state/projects";
import { shownName } from "../board/names";
import { FolderList, useFolders } from "../folders/FolderList";
import { pinsIn, ProjectPins } from "../sources/ProjectPins";
import { colleagueOptions, withKnownColleagues } from "./colleagues";
import { type EditedStage, StageList } from "./StageList";

type ProjectType = Schema["ProjectTypeView"];

/** The projects are loaded anew whenever a type changes, too. */
export const useProjectTypes = () => useLoaded(() => api.get("/project-types"), [projects.value]);

export function ProjectTypes() {
  const { value, problem, reload } = useProjectTypes();
  const [editing, setEditing] = useState<ProjectType | null>(null);
  const [deleting, setDeleting] = useState<ProjectType | null>(null);
  const general = value?.types[0];
  const add = general && (
    <Button
      icon={Plus}
      onClick={() =>
        setEditing({
          ...general,
          id: "",
          name: "",
          description: "",
          workingDirectories: [],
          sourceIds: [],
          designIds: [],
          agentId: null,
        })
      }
    >
      {t("projects.addType")}
    </Button>
  );
  return (
    <Section title={t("projects.types")} hint={t("projects.typesHint")} actions={add}>
      <ProblemNote problem={problem} />
      <ul class="card rows">
        {value?.types.map((type) => {
          const name = shownName(type);
          return (
            <li key={type.id} class="row listed">
              <div>
                <span class="tile">
                  <Shapes />
                </span>
                <div>
                  <strong class="truncate">{name}</strong>
                  {type.description && <p class="hint">{type.description}</p>}
                  <p class="hint">{type.stages.map(shownName).join(" → ")}</p>
                </div>
              </div>
              {type !== general && (
                <IconButton icon={Trash} label={t("common.deleteNamed", { name })} onClick={() => setDeleting(type)} />
              )}
              <IconButton icon={Pencil} label={t("common.editNamed", { name })} onClick={() => setEditing(type)} />
            </li>
          );
        })}
      </ul>
      {editing && <TypeEditor type={editing} onSaved={reload} onClose={() => setEditing(null)} />}
      {deleting && (
        <DeleteDialog
          name={deleting.name}
          text={t("projects.deleteTypeText")}
          onSubmit={() => api.delete("/project-types/{type_id}", { path: { type_id: deleting.id } }).then(reload)}
          onClose={() => setDeleting(null)}
        />
      )}
    </Section>
  );
}

/** A type with no id is a new one. */
function TypeEditor({ type, onSaved, onClose }: { type: ProjectType; onSaved: () => unknown; onClose: () => void }) {
  const folders = useFolders(type.workingDirectories);
  const [stages, setStages] = useState<EditedStage[]>(withKnownColleagues(type.stages));
  const name = shownName(type);

  async function save(form: Entries) {
    const body = {
      name: form.text("name") === name ? type.name : form.text("name"),
      description: form.text("description"),
      agentId: form.text("agent") || null,
      workingDirectories: folders.result,
      stages,
      ...pinsIn(form),
    };
    if (type.id) await api.patch("/project-types/{type_id}", { path: { type_id: type.id }, body });
    else await api.post("/project-types", { body });
    await onSaved();
  }

  return (
    <FormDialog
      title={type.id ? t("common.editNamed", { name }) : t("projects.addType")}
      action={t(type.id ? "common.save" : "common.create")}
      wide
      onSubmit={save}
      onClose={onClose}
    >
      <div class="field-pair">
        <Field label={t("common.name")} name="name" defaultValue={name} maxlength={200} autofocus required />
        <SelectField
          label={t("context.agent")}
          name="agent"
          initial={type.agentId}
          options={[["", t("context.assistant")], ...colleagueOptions()]}
        />
      </div>
      <Field label={t("projects.description")} name="description" defaultValue={type.description} maxlength={2000} />
      <div class="field">
        <span class="label">{t("projects.stages")}</span>
        <StageList stages={stages} onChange={setStages} />
      </div>
      <div class="field">
        <span class="label">{t("context.folders")}</span>
        <FolderList state={folders}>
          <p class="hint">{t("projects.noFoldersHint")}</p>
        </FolderList>
      </div>
      <ProjectPins of={type} />
    </FormDialog>
  );
}
