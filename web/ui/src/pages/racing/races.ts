import { api } from "../../api/http";
import type { Schema } from "../../api/types";
import { useRevision } from "../../api/useRevision";
import type { Tone } from "../../components/Badge";
import { useLoaded } from "../../components/hooks";
import { modelName } from "../../state/models";
import { costOf } from "../runs/Branches";

export type Race = Schema["Race"];
export type Racer = Schema["Racer"];
export type Change = Schema["RaceChange"];

export const RACE = "/conversations/{conversation_id}/races/{race_id}";
export const pathOf = ({ id, conversationId }: Race) => ({ conversation_id: conversationId, race_id: id });

const TONES: Record<string, Tone> = {
  completed: "success",
  failed: "danger",
  interrupted: "warning",
  paused: "warning",
};
export const toneOf = (state: string): Tone => TONES[state] ?? (/cancelled|pending/.test(state) ? "neutral" : "accent");

export const isOver = ({ phase }: Race) => ["completed", "failed", "cancelled", "interrupted"].includes(phase ?? "");
export const winnerOf = ({ racers, decision }: Race) => racers.find(({ id }) => id === decision?.winner);
export const canBeApplied = ({ state }: Change) => ["pending", "guarded", "ignored", "failed"].includes(state ?? "");

export function racerName(race: Race, id: string | null | undefined): string {
  const racer = race.racers.find((one) => one.id === id);
  return racer ? modelName(racer.model) : "";
}

export function raceCost({ cost, costIsPartial }: Pick<Race, "cost" | "costIsPartial">): string {
  return costOf(cost ?? null) + (cost && costIsPartial ? " +" : "");
}

export function useRoster() {
  return useLoaded(() => api.get("/god-mode/roster"), [useRevision("providers")]);
}
