import { Bot, Route } from "lucide-preact";
import type { Agent } from "../../api/types";
import type { Alternative } from "../../components/ModelPicker";
import { t } from "../../i18n";
import { directory, modelLabel, modelOfAgent } from "../../state/models";

/** Auto routing, as the model picker offers it. */
export function autoRouting(selected: boolean, onPick: () => void): Alternative {
  const isAllowed = !!directory.value?.routing.autoEnabled;
  const hint = t(isAllowed ? "picker.autoHint" : "picker.autoNotAllowed");
  return { label: t("picker.auto"), hint, icon: Route, selected, disabled: !isAllowed, onPick };
}

/** Offered only in an agent's conversation. */
export function agentsDefault(agent: Agent | undefined, selected: boolean, onPick: () => void): Alternative[] {
  if (!agent) return [];
  const own = modelOfAgent(agent);
  return [
    { label: t("picker.agent"), hint: own ? modelLabel(own) : t("picker.agentHasNone"), icon: Bot, selected, onPick },
  ];
}
