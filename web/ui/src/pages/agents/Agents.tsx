import { Bot, Pencil, Plus, Trash } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import type { Agent } from "../../api/types";
import { Button, IconButton } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { FormDialog } from "../../components/Dialog";
import { Empty, Loading } from "../../components/Empty";
import { t } from "../../i18n";
import { levelName } from "../../i18n/explain";
import { Column, Page, Section } from "../../shell/Page";
import { directory, directoryProblem, loadDirectory, modelLabel, modelOfAgent } from "../../state/models";
import { isAdmin } from "../../state/session";
import { AgentEditor } from "./AgentEditor";

export function Agents() {
  const [editing, setEditing] = useState<Agent | "new" | null>(null);
  const [deleting, setDeleting] = useState<Agent | null>(null);
  const agents = directory.value?.agents;
  const add = (
    <Button icon={Plus} onClick={() => setEditing("new")}>
      {t("agents.add")}
    </Button>
  );
  return (
    <Page title={t("agents.title")}>
      <Column>
        <Section title={t("agents.all")} hint={t("agents.hint")} actions={isAdmin.value && add}>
          <ProblemNote problem={directoryProblem.value} />
          {!agents && !directoryProblem.value && <Loading />}
          {agents?.length === 0 && (
            <div class="card">
              <Empty icon={Bot} text={t(isAdmin.value ? "agents.empty" : "agents.emptyForUsers")} />
            </div>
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
                    <IconButton
                      icon={Trash}
                      label={t("common.deleteNamed", agent)}
                      onClick={() => setDeleting(agent)}
                    />
                  </>
                )}
              </li>
            ))}
          </ul>
        </Section>
      </Column>
      {editing && <AgentEditor agent={editing === "new" ? undefined : editing} onClose={() => setEditing(null)} />}
      {deleting && (
        <FormDialog
          title={t("common.deleteNamed", deleting)}
          action={t("common.delete")}
          destructive
          onSubmit={() => api.delete("/agents/{agent_id}", { path: { agent_id: deleting.id } }).then(loadDirectory)}
          onClose={() => setDeleting(null)}
        >
          <p>{t("agents.deleteText")}</p>
        </FormDialog>
      )}
    </Page>
  );
}

function summary(agent: Agent): string {
  const { tools, effort, maxTurns } = agent;
  const model = modelOfAgent(agent);
  const facts = [
    model ? modelLabel(model) : (agent.modelId ?? t("providers.default")),
    effort && t("effort.chip", { level: levelName(effort) }),
    tools.length ? t("agents.toolCount", { count: tools.length }) : t("agents.allTools"),
    maxTurns && t("agents.turnCount", { count: maxTurns }),
  ];
  return facts.filter(Boolean).join(" · ");
}
