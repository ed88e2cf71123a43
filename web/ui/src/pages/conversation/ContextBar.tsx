import { Bot, Box, FolderOpen } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { Folder } from "../../api/types";
import { Button } from "../../components/Button";
import { Select } from "../../components/Select";
import { t } from "../../i18n";
import { partOnDemand } from "../../shell/onDemand";
import { directory, findAgent } from "../../state/models";
import { findProject, loadProjects, projects } from "../../state/projects";

const FoldersDialog = partOnDemand(async () => (await import("./later")).FoldersDialog);

interface Props {
  agentId: string | null;
  projectId: string | null;
  folders: Folder[];
  workspace?: string;
  /** A new conversation does not exist yet, and one that has begun keeps its agent. */
  stage: "new" | "empty" | "begun";
  onAgent: (id: string | null) => void;
  onProject: (id: string | null) => void;
  onFolders: (folders: Folder[]) => Promise<unknown>;
}

const choices = (all: { id: string; name: string }[]) => all.map(({ id, name }): [string, string] => [id, name]);

/** Who works in a conversation, for which project, and where. */
export function ContextBar({ agentId, projectId, folders, workspace, stage, onAgent, onProject, onFolders }: Props) {
  const [isEditing, setEditing] = useState(false);
  // Projects are not announced, so one made in another tab is unknown here.
  useEffect(() => void (projectId && projects.value && !findProject(projectId) && loadProjects()), [projectId]);

  const agents = choices(directory.value?.agents ?? []);
  if (agentId && directory.value && !findAgent(agentId)) agents.push([agentId, t("context.agentGone")]);
  const [primary, ...others] = folders;
  const place = primary
    ? (primary.name || primary.path) + (others.length ? ` +${others.length}` : "")
    : t("context.workspace");
  return (
    <div class="context-bar">
      {agents.length > 0 && (
        <Select
          label={t("context.agent")}
          variant="ghost"
          icon={Bot}
          value={agentId}
          options={[[null, t("context.assistant")], ...agents]}
          hint={t(stage === "begun" ? "error.agent_locked" : "context.agentHint")}
          locked={stage === "begun"}
          onChange={onAgent}
        />
      )}
      {!!projects.value?.length && (
        <Select
          label={t("context.project")}
          variant="ghost"
          icon={Box}
          value={projectId}
          options={[[null, t("context.noProject")], ...choices(projects.value)]}
          hint={t("context.projectHint")}
          onChange={onProject}
        />
      )}
      <Button
        class="picker"
        variant="ghost"
        icon={FolderOpen}
        aria-label={`${t("context.folders")}: ${place}`}
        aria-haspopup="dialog"
        onClick={() => setEditing(true)}
      >
        <span class="truncate">{place}</span>
      </Button>
      {isEditing && (
        <FoldersDialog
          stored={folders}
          workspace={workspace}
          isNew={stage === "new"}
          onSave={onFolders}
          onClose={() => setEditing(false)}
        />
      )}
    </div>
  );
}
