// The providers, the models that can answer, the routing among them and the agents, kept current for the whole page.
import { signal } from "@preact/signals";
import { api } from "../api/http";
import { latestOnly } from "../api/order";
import type { Problem } from "../api/problem";
import type { Agent, Model, ModelRef, Provider, Schema, Tier } from "../api/types";
import { t } from "../i18n";

export const EMBEDDED = "embedded";

interface Directory {
  providers: Provider[];
  models: Model[];
  defaultModel: ModelRef | null;
  routing: Schema["RoutingView"];
  agents: Agent[];
}

export const directory = signal<Directory | null>(null);
export const directoryProblem = signal<Problem | null>(null);

const latest = latestOnly();

export function loadDirectory(): Promise<void> {
  return latest(
    Promise.all([
      api.get("/model/providers"),
      api.get("/model/models"),
      api.get("/model/defaults"),
      api.get("/routing"),
      api.get("/agents"),
    ]),
    ([{ providers }, { models }, defaults, routing, { agents }]) => {
      directory.value = { providers, models, defaultModel: modelRef(defaults), routing, agents };
      directoryProblem.value = null;
    },
    (problem) => (directoryProblem.value = problem),
  );
}

export function modelRef({ providerId, modelId }: Record<keyof ModelRef, string | null>): ModelRef | null {
  return providerId && modelId ? { providerId, modelId } : null;
}

export function isModel(model: Model, ref: ModelRef | null | undefined): boolean {
  return model.providerId === ref?.providerId && model.id === ref.modelId;
}

export function findModel(ref: ModelRef | null): Model | undefined {
  return directory.value?.models.find((model) => isModel(model, ref));
}

/** The agents that a conversation can be held with. */
export function colleagues(): Agent[] {
  return directory.value?.agents.filter(({ kind }) => kind === "colleague") ?? [];
}

export function findAgent(id: string | null | undefined): Agent | undefined {
  return directory.value?.agents.find((agent) => agent.id === id);
}

/** Null if it names none. An agent may name a model without its provider. */
export function modelOfAgent({ providerId, modelId }: Agent): ModelRef | null {
  const offering = directory.value?.models.find(({ id }) => id === modelId);
  return modelRef({ providerId: providerId ?? offering?.providerId ?? null, modelId });
}

export function findTier(name: Tier["name"]): Tier | undefined {
  return directory.value?.routing.tiers.find((tier) => tier.name === name);
}

export function modelName(ref: ModelRef): string {
  return findModel(ref)?.name ?? ref.modelId;
}

export function providerName(id: string): string {
  if (id === EMBEDDED) return t("providers.embedded");
  return directory.value?.providers.find((provider) => provider.id === id)?.name ?? id;
}

export function modelLabel(ref: ModelRef): string {
  const [provider, model] = [providerName(ref.providerId), modelName(ref)];
  return model.startsWith(`${provider} (`) ? model : `${provider} · ${model}`;
}
