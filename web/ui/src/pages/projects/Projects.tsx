import { Box, LogOut, MessageSquarePlus, Pencil, Plus, Trash } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { api } from "../../api/http";
import type { Project } from "../../api/types";
import { Button, IconButton } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { DeleteDialog, FormDialog } from "../../components/Dialog";
import { EmptyCard, Loading } from "../../components/Empty";
import { Link } from "../../components/Link";
import { Menu } from "../../components/Menu";
import { t } from "../../i18n";
import { Column, Page, Section } from "../../shell/Page";
import { findAgent } from "../../state/models";
import { loadProjects, projects, projectsProblem } from "../../state/projects";
import { navigate } from "../../state/router";
import { canChat, isAdmin, user } from "../../state/session";
import { Avatars } from "../board/Avatars";
import { shownName } from "../board/names";
import { ProjectEditor } from "./ProjectEditor";
import { ProjectTypes } from "./ProjectTypes";

export function Projects() {
  const [editing, setEditing] = useState<Project | "new" | null>(null);
  const [deleting, setDeleting] = useState<Project | null>(null);
  const [leaving, setLeaving] = useState<Project | null>(null);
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
            <EmptyCard icon={Box} text={t(canChat.value ? "projects.empty" : "conversation.readOnly")} />
          )}
          <ul class="card rows">
            {projects.value?.map((project) => (
              <li key={project.id} class="row listed">
                <div>
                  <span class="tile">
                    <Box />
                  </span>
                  <div>
                    <strong class="truncate">
                      <Link class="plain" href={`/board/${project.id}`}>
                        {project.name}
                      </Link>
                    </strong>
                    {project.description && <p class="hint truncate">{project.description}</p>}
                    <p class="hint">{summary(project)}</p>
                  </div>
                </div>
                {project.members.length > 1 && <Avatars label={t("projects.members")} people={project.members} />}
                {canChat.value && (
                  <>
                    <IconButton
                      icon={MessageSquarePlus}
                      label={t("projects.begin", project)}
                      onClick={() => navigate(`/#${project.id}`)}
                    />
                    <Menu
                      label={t("common.actions", { title: project.name })}
                      items={
                        project.ownerId !== user.value?.id
                          ? [{ label: t("projects.leave"), icon: LogOut, onSelect: () => setLeaving(project) }]
                          : [
                              { label: t("common.edit"), icon: Pencil, onSelect: () => setEditing(project) },
                              {
                                label: t("common.delete"),
                                icon: Trash,
                                destructive: true,
                                onSelect: () => setDeleting(project),
                              },
                            ]
                      }
                    />
                  </>
                )}
              </li>
            ))}
          </ul>
        </Section>
        {isAdmin.value && <ProjectTypes />}
      </Column>
      {editing && <ProjectEditor project={editing === "new" ? undefined : editing} onClose={() => setEditing(null)} />}
      {deleting && (
        <DeleteDialog
          name={deleting.name}
          text={t("projects.deleteText")}
          onSubmit={() =>
            api.delete("/projects/{project_id}", { path: { project_id: deleting.id } }).then(loadProjects)
          }
          onClose={() => setDeleting(null)}
        />
      )}
      {leaving && (
        <FormDialog
          title={t("projects.leaveNamed", leaving)}
          action={t("projects.leave")}
          destructive
          onSubmit={() =>
            api
              .delete("/projects/{project_id}/members/{user_id}", {
                path: { project_id: leaving.id, user_id: user.value!.id },
              })
              .then(loadProjects)
          }
          onClose={() => setLeaving(null)}
        >
          <p>{t("projects.leaveText")}</p>
        </FormDialog>
      )}
    </Page>
  );
}

function summary({ workingDirectories, agentId, typeId, typeName }: Project): string {
  const folders = workingDirectories.map(({ name }) => name).join(", ") || t("projects.noFolders");
  return `${shownName({ id: typeId, name: typeName })} · ${findAgent(agentId)?.name ?? t(agentId ? "context.agentGone" : "context.assistant")} · ${folders}`;
}
