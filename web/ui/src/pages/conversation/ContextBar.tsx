import { Bot, Box, FolderOpen, Swords } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Folder, Project } from "../../api/types";
import { Button } from "../../components/Button";
import { type Option, Select } from "../../components/Select";
import { t } from "../../i18n";
import { partOnDemand } from "../../shell/onDemand";
import { colleagues, directory, findAgent } from "../../state/models";
import { projects } from "../../state/projects";
import { shownName } from "../board/names";

const FoldersDialog = partOnDemand(async () => (await import("./later")).FoldersDialog);

interface Choosing {
  value: string | null;
  onChange: (id: string | null) => void;
}

const choices = (all: { id: string; name: string }[]) => all.map(({ id, name }): Option => [id, name]);

/** A conversation that has begun keeps its agent. */
export function AgentSelect({ value, locked, onChange }: Choosing & { locked?: boolean }) {
  const agents = choices(colleagues());
  if (value && directory.value && !findAgent(value)) agents.push([value, t("context.agentGone")]);
  if (!agents.length) return null;
  return (
    <Select
      label={t("context.agent")}
      variant="ghost"
      icon={Bot}
      value={value}
      options={[[null, t("context.assistant")], ...agents]}
      hint={t(locked ? "error.agent_locked" : "context.agentHint")}
      locked={locked}
      onChange={onChange}
    />
  );
}

function byType(all: Project[]): Option[] {
  const groups = Map.groupBy(all, ({ typeId, typeName }) => shownName({ id: typeId, name: typeName }));
  return [...groups].flatMap(([group, ofType]) =>
    ofType.map(({ id, name }): Option => [id, name, groups.size > 1 ? { group } : {}]),
  );
}

export function ProjectSelect({ value, onChange }: Choosing) {
  if (!projects.value?.length) return null;
  return (
    <Select
      label={t("context.project")}
      variant="ghost"
      icon={Box}
      value={value}
      options={[[null, t("context.noProject")], ...byType(projects.value)]}
      hint={t("context.projectHint")}
      onChange={onChange}
    />
  );
}

export function placeOf([primary, ...others]: Folder[]): string {
  return primary
    ? (primary.name || primary.path) + (others.length ? ` +${others.length}` : "")
    : t("context.workspace");
}

interface Props {
  agentId: string | null;
  projectId: string | null;
  folders: Folder[];
  races: boolean;
  onRaces: (races: boolean) => void;
  onAgent: Choosing["onChange"];
  onProject: Choosing["onChange"];
  onFolders: (folders: Folder[]) => Promise<unknown>;
}

/** Who will work in a new conversation, for which project, and where. */
export function ContextBar({ agentId, projectId, folders, races, onRaces, onAgent, onProject, onFolders }: Props) {
  const [isEditing, setEditing] = useState(false);
  const place = placeOf(folders);
  return (
    <div class="context-bar">
      <AgentSelect value={agentId} onChange={onAgent} />
      <ProjectSelect value={projectId} onChange={onProject} />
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
      {(races || (directory.value?.models.length ?? 0) > 1) && (
        <Button
          class="picker"
          variant="ghost"
          icon={Swords}
          title={t("context.raceHint")}
          aria-pressed={races}
          onClick={() => onRaces(!races)}
        >
          {t("context.race")}
        </Button>
      )}
      {isEditing && <FoldersDialog stored={folders} onSave={onFolders} onClose={() => setEditing(false)} />}
    </div>
  );
}
