import { signal } from "@preact/signals";
import { recall, whenChangedElsewhere } from "./storage";

/** This browser is to show notifications. */
export const notifies = signal(!!recall("notify"));

whenChangedElsewhere("notify", (value) => (notifies.value = !!value));
