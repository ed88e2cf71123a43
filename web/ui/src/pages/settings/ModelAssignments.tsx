import { Bot } from "lucide-preact";
import { api } from "../../api/http";
import type { Agent, ModelRef } from "../../api/types";
import { ProblemNote } from "../../components/Callout";
import { EmptyCard } from "../../components/Empty";
import { useChanges } from "../../components/hooks";
import { Link } from "../../components/Link";
import { ModelPicker } from "../../components/ModelPicker";
import { t } from "../../i18n";
import { Section } from "../../shell/Page";
import { directory, findModel, loadDirectory, modelOfAgent } from "../../state/models";
import { descriptionOf } from "../agents/description";

export function ModelAssignments() {
  const { problem, apply } = useChanges();
  const agents = directory.value?.agents;

  function assign({ id }: Agent, model: ModelRef | null) {
    const body = model ?? { providerId: null, modelId: null };
    apply(api.patch("/agents/{agent_id}", { path: { agent_id: id }, body }).then(loadDirectory));
  }

  return (
    <Section title={t("assignments.title")} hint={t("assignments.hint")}>
      <ProblemNote problem={problem} />
      {agents?.length === 0 && (
        <EmptyCard icon={Bot} text={t("agents.empty")}>
          <Link class="button" href="/agents">
            {t("agents.title")}
          </Link>
        </EmptyCard>
      )}
      <ul class="card rows">
        {agents?.map((agent) => {
          const model = modelOfAgent(agent);
          const unset = t(agent.kind === "specialist" ? "assignments.inherited" : "providers.default");
          return (
            <li key={agent.id} class="row">
              <div>
                <strong class="truncate">{agent.name}</strong>
                <p class="hint">
                  {[t(`agentKind.${agent.kind ?? "colleague"}`), descriptionOf(agent)].filter(Boolean).join(" · ")}
                </p>
              </div>
              <ModelPicker
                label={t("assignments.of", agent)}
                value={model}
                tone={model && !findModel(model) ? "warning" : undefined}
                alternatives={[{ label: unset, selected: !model, onPick: () => assign(agent, null) }]}
                onPick={(picked) => assign(agent, picked)}
              />
            </li>
          );
        })}
      </ul>
    </Section>
  );
}
