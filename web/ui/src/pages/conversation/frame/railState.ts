import { signal } from "@preact/signals";
import { recall, remember } from "../../../state/storage";
import { isNarrow, railIsFolded } from "./layout";

export const drawerIsOpen = signal(false);
export const railTab = signal(recall("railTab"));

export function setRailShown(isShown: boolean): void {
  if (isNarrow.value) return void (drawerIsOpen.value = isShown);
  railIsFolded.value = !isShown;
  remember("railFolded", isShown ? "" : "1");
}

/** Opens the rail, at one of its tabs. */
export function showTab(id: string): void {
  remember("railTab", (railTab.value = id));
  setRailShown(true);
}
