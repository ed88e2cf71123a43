import { Bot, Pencil, Plus, Trash } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import type { Agent } from "../../api/types";
import { Button, IconButton } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { DeleteDialog } from "../../components/Dialog";
import { EmptyCard, Loading } from "../../components/Empty";
import { t } from "../../i18n";
import { levelName } from "../../i18n/explain";
import { Column, Page, Section } from "../../shell/Page";
import { directory, directoryProblem, loadDirectory, modelLabel, modelOfAgent } from "../../state/models";
import { isAdmin } from "../../state/session";
import { AgentEditor } from "./AgentEditor";
import { descriptionOf } from "./description";

export function Agents() {
  return (
    <Page title={t("agents.title")}>
      <Column>
        <ProblemNote problem={directoryProblem.value} />
        <AgentsOfKind kind="colleague" />
        <AgentsOfKind kind="specialist" />
      </Column>
    </Page>
  );
}

function AgentsOfKind({ kind }: { kind: Agent["kind"] }) {
  const isColleague = kind === "colleague";
  const [editing, setEditing] = useState<Agent | "new" | null>(null);
  const [deleting, setDeleting] = useState<Agent | null>(null);
  const agents = directory.value?.agents.filter((agent) => agent.kind === kind);
  const add = (
    <Button icon={Plus} onClick={() => setEditing("new")}>
      {t(isColleague ? "agents.add" : "specialists.add")}
    </Button>
  );
  return (
    <>
      <Section
        title={t(isColleague ? "nav.colleagues" : "specialists.title")}
        hint={t(isColleague ? "colleagues.hint" : "specialists.hint")}
        actions={isAdmin.value && add}
      >
        {!agents && !directoryProblem.value && <Loading />}
        {agents?.length === 0 && (
          <EmptyCard
            icon={Bot}
            text={t(!isColleague ? "specialists.empty" : isAdmin.value ? "agents.empty" : "agents.emptyForUsers")}
          />
        )}
        <ul class="card rows">
          {agents?.map((agent) => (
            <li key={agent.id} class="row listed">
              <div>
                <span class="tile">
                  <Bot />
                </span>
                <div>
                  <strong class="truncate">{agent.name}</strong>
                  <p class="hint">{summary(agent)}</p>
                </div>
              </div>
              {isAdmin.value && (
                <>
                  <IconButton icon={Pencil} label={t("common.editNamed", agent)} onClick={() => setEditing(agent)} />
                  <IconButton icon={Trash} label={t("common.deleteNamed", agent)} onClick={() => setDeleting(agent)} />
                </>
              )}
            </li>
          ))}
        </ul>
      </Section>
      {editing && (
        <AgentEditor agent={editing === "new" ? undefined : editing} kind={kind} onClose={() => setEditing(null)} />
      )}
      {deleting && (
        <DeleteDialog
          name={deleting.name}
          text={t("agents.deleteText")}
          onSubmit={() => api.delete("/agents/{agent_id}", { path: { agent_id: deleting.id } }).then(loadDirectory)}
          onClose={() => setDeleting(null)}
        />
      )}
    </>
  );
}

function summary(agent: Agent): string {
  const { tools, effort, maxTurns } = agent;
  const model = modelOfAgent(agent);
  const facts = [
    descriptionOf(agent),
    model
      ? modelLabel(model)
      : (agent.modelId ?? t(agent.kind === "specialist" ? "assignments.inherited" : "providers.default")),
    effort && t("effort.chip", { level: levelName(effort) }),
    tools.length ? t("agents.toolCount", { count: tools.length }) : t("agents.allTools"),
    maxTurns && t("agents.turnCount", { count: maxTurns }),
  ];
  return facts.filter(Boolean).join(" · ");
}
