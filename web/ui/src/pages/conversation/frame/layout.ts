// Whether the rail shows. The first load knows this, so that the thread has its final width at once.
import { computed, signal } from "@preact/signals";
import { recall } from "../../../state/storage";

const narrow = matchMedia("(max-width: 1100px)");

/** The rail is then a drawer. */
export const isNarrow = signal(narrow.matches);
export const railIsFolded = signal(!!recall("railFolded"));
export const railIsDocked = computed(() => !isNarrow.value && !railIsFolded.value);

narrow.addEventListener("change", () => (isNarrow.value = narrow.matches));
