import { Box, MessageSquarePlus, Pencil, Plus, Trash } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { api } from "../../api/http";
import type { Project } from "../../api/types";
import { Button, IconButton } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { FormDialog } from "../../components/Dialog";
import { Empty, Loading } from "../../components/Empty";
import { Menu } from "../../components/Menu";
import { t } from "../../i18n";
import { Column, Page, Section } from "../../shell/Page";
import { findAgent } from "../../state/models";
import { loadProjects, projects, projectsProblem } from "../../state/projects";
import { navigate } from "../../state/router";
import { canChat } from "../../state/session";
import { ProjectEditor } from "./ProjectEditor";

export function Projects() {
  const [editing, setEditing] = useState<Project | "new" | null>(null);
  const [deleting, setDeleting] = useState<Project | null>(null);
  useEffect(() => void loadProjects(), []);
  const add = (
    <Button icon={Plus} onClick={() => setEditing("new")}>
      {t("projects.add")}
    </Button>
  );
  return (
    <Page title={t("projects.title")}>
      <Column>
        <Section title={t("projects.yours")} hint={t("projects.hint")} actions={canChat.value && add}>
          <ProblemNote problem={projectsProblem.value} />
          {!projects.value && !projectsProblem.value && <Loading />}
          {projects.value?.length === 0 && (
            <div class="card">
              <Empty icon={Box} text={t(canChat.value ? "projects.empty" : "conversation.readOnly")} />
            </div>
          )}
          <ul class="card rows">
            {projects.value?.map((project) => (
              <li key={project.id} class="row listed">
                <div>
                  <span class="tile">
                    <Box />
                  </span>
                  <div>
                    <strong class="truncate">{project.name}</strong>
                    <p class="hint">{summary(project)}</p>
                  </div>
                </div>
                {canChat.value && (
                  <>
                    <IconButton
                      icon={MessageSquarePlus}
                      label={t("projects.begin", project)}
                      onClick={() => navigate(`/#${project.id}`)}
                    />
                    <Menu
                      label={t("common.actions", { title: project.name })}
                      items={[
                        { label: t("common.edit"), icon: Pencil, onSelect: () => setEditing(project) },
                        {
                          label: t("common.delete"),
                          icon: Trash,
                          destructive: true,
                          onSelect: () => setDeleting(project),
                        },
                      ]}
                    />
                  </>
                )}
              </li>
            ))}
          </ul>
        </Section>
      </Column>
      {editing && <ProjectEditor project={editing === "new" ? undefined : editing} onClose={() => setEditing(null)} />}
      {deleting && (
        <FormDialog
          title={t("common.deleteNamed", deleting)}
          action={t("common.delete")}
          destructive
          onSubmit={() =>
            api.delete("/projects/{project_id}", { path: { project_id: deleting.id } }).then(loadProjects)
          }
          onClose={() => setDeleting(null)}
        >
          <p>{t("projects.deleteText")}</p>
        </FormDialog>
      )}
    </Page>
  );
}

function summary({ workingDirectories, agentId }: Project): string {
  const folders = workingDirectories.map(({ name }) => name).join(", ") || t("projects.noFolders");
  return `${findAgent(agentId)?.name ?? t("context.assistant")} · ${folders}`;
}
