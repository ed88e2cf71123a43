// The providers, the models that can answer and the routing among them, kept current for the whole page.
import { signal } from "@preact/signals";
import { api } from "../api/http";
import { Problem } from "../api/problem";
import type { Model, ModelRef, Provider, Schema, Tier } from "../api/types";
import { t } from "../i18n";

export const EMBEDDED = "embedded";

interface Directory {
  providers: Provider[];
  models: Model[];
  defaultModel: ModelRef | null;
  routing: Schema["RoutingView"];
}

export const directory = signal<Directory | null>(null);
export const directoryProblem = signal<Problem | null>(null);

let latestLoad = 0;

export async function loadDirectory(): Promise<void> {
  const load = ++latestLoad;
  try {
    const [{ providers }, { models }, defaults, routing] = await Promise.all([
      api.get("/model/providers"),
      api.get("/model/models"),
      api.get("/model/defaults"),
      api.get("/routing"),
    ]);
    if (load !== latestLoad) return;
    directory.value = { providers, models, defaultModel: modelRef(defaults), routing };
    directoryProblem.value = null;
  } catch (error) {
    if (load === latestLoad) directoryProblem.value = Problem.from(error);
  }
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
  return `${providerName(ref.providerId)} · ${modelName(ref)}`;
}
