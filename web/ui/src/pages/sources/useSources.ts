import { api } from "../../api/http";
import type { Schema } from "../../api/types";
import { useRevision } from "../../api/useRevision";
import { useLoaded } from "../../components/hooks";

export type Source = Schema["SourceView"];

export const nameOf = ({ label, version }: Source) => `${label} ${version}`.trim();

export function useSources() {
  const revision = useRevision("sources");
  const { value, problem, reload } = useLoaded(() => api.get("/search-sources"), [revision]);
  return { sources: value?.sources, problem, reload, revision };
}
