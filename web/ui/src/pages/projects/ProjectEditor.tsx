import { api } from "../../api/http";
import type { Project } from "../../api/types";
import { FormDialog } from "../../components/Dialog";
import { type Entries, Field, SelectField } from "../../components/Form";
import { t } from "../../i18n";
import { directory } from "../../state/models";
import { loadProjects } from "../../state/projects";
import { FolderList, useFolders } from "../folders/FolderList";
import { Granted } from "../folders/Granted";

export function ProjectEditor({ project, onClose }: { project?: Project; onClose: () => void }) {
  const folders = useFolders(project?.workingDirectories ?? []);
  const agents = directory.value?.agents.map(({ id, name }): [string, string] => [id, name]) ?? [];

  async function save(form: Entries) {
    const body = { name: form.text("name"), agentId: form.text("agent") || null, workingDirectories: folders.result };
    if (project) await api.patch("/projects/{project_id}", { path: { project_id: project.id }, body });
    else await api.post("/projects", { body });
    await loadProjects();
  }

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
      <SelectField
        label={t("context.agent")}
        name="agent"
        initial={project?.agentId}
        options={[["", t("context.assistant")], ...agents]}
      />
      <div class="field">
        <span class="label">{t("context.folders")}</span>
        <p class="hint">{t("projects.foldersHint")}</p>
        <FolderList state={folders}>
          <p class="hint">{t("projects.noFoldersHint")}</p>
        </FolderList>
        <Granted />
      </div>
    </FormDialog>
  );
}
