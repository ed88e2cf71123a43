import { signal } from "@preact/signals";
import { showTab } from "../conversation/frame/railState";

/** The race that the God tab shows, if the open conversation has it. Otherwise it shows the newest. */
export const chosenRace = signal<string | null>(null);

export function showRace(id: string): void {
  chosenRace.value = id;
  showTab("god");
}
