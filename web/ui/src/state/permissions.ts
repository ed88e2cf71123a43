import { signal } from "@preact/signals";

/** Grows whenever an approval or a standing rule may have changed. What shows one loads it again. */
export const permissionsRevision = signal(0);
