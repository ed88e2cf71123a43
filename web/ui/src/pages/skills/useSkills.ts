import { useEffect } from "preact/hooks";
import { api } from "../../api/http";
import { useRevision } from "../../api/useRevision";
import { useLoaded } from "../../components/hooks";

/** A change on disk is not announced, so they also load again when the user returns from another window. */
export function useSkills() {
  const loaded = useLoaded(() => api.get("/skills"), [useRevision("skills")]);
  useEffect(() => {
    addEventListener("focus", loaded.reload);
    return () => removeEventListener("focus", loaded.reload);
  }, []);
  return loaded;
}
