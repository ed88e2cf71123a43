import { api } from "../../api/http";
import type { Schema } from "../../api/types";
import { useRevision } from "../../api/useRevision";
import { useLoaded } from "../../components/hooks";

export type Design = Schema["DesignView"];

/** Someone else may attach one of their own, which only then can be seen: pass what is attached. */
export function useDesigns(attached: readonly string[] = []) {
  const { value, problem, reload } = useLoaded(() => api.get("/designs"), [useRevision("designs"), attached.join()]);
  return { designs: value?.designs, problem, reload };
}
