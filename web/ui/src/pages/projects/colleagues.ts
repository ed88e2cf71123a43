import { colleagues, findAgent } from "../../state/models";
import type { Stage } from "../board/names";

export function colleagueOptions(): [id: string, name: string][] {
  return colleagues().map(({ id, name }) => [id, name]);
}

/** A colleague who has been deleted would be refused on saving. */
export function withKnownColleagues(stages: Stage[]): Stage[] {
  return stages.map((stage) => ({ ...stage, agentId: findAgent(stage.agentId)?.id ?? null }));
}
