// The fields whose values come from the conversation's project.
import { CircleDot, Users } from "lucide-preact";
import { api } from "../../../api/http";
import { useLoaded } from "../../../components/hooks";
import { toggled } from "../../../components/lists";
import { moveFocus } from "../../../components/Menu";
import { MenuOption } from "../../../components/MenuOption";
import { Select } from "../../../components/Select";
import { t } from "../../../i18n";
import { findProject } from "../../../state/projects";
import { peopleOf, shownName } from "../../board/names";
import { change, type Framed } from "./change";
import { FieldPopover } from "./FieldPopover";

export function StageField({ thread, conversation: { projectId, stageId } }: Framed) {
  // The first type is the built-in one, whose stages hold outside any project.
  const general = useLoaded(
    async () => (projectId ? null : (await api.get("/project-types")).types[0]),
    [projectId],
  ).value;
  const stages = (projectId ? findProject(projectId) : general)?.stages;
  if (!stages) return null;
  return (
    <Select
      label={t("field.stage")}
      variant="ghost"
      icon={CircleDot}
      value={(stages.find(({ id }) => id === stageId) ?? stages[0])?.id ?? null}
      options={stages.map((stage) => [stage.id, shownName(stage)])}
      onChange={(stageId) => change(thread, { stageId })}
    />
  );
}

export function AssigneesField({ thread, conversation: { projectId, assignees } }: Framed) {
  const people = peopleOf(findProject(projectId));
  const names = people.filter(({ id }) => assignees.includes(id)).map(({ username }) => username);
  const toggle = (id: string) => change(thread, ({ assignees }) => ({ assignees: toggled(assignees, id) }));
  return (
    <FieldPopover label={t("field.assignees")} icon={Users} shown={names.join(", ")}>
      {() => (
        <>
          <div role="menu" aria-label={t("field.assignees")} onKeyDown={moveFocus}>
            {people.map(({ id, username }) => (
              <MenuOption
                key={id}
                text={username}
                several
                checked={assignees.includes(id)}
                onClick={() => toggle(id)}
              />
            ))}
          </div>
          <p class="hint">{t("field.assigneesHint")}</p>
        </>
      )}
    </FieldPopover>
  );
}
