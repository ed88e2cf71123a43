import { useEffect } from "preact/hooks";
import { api } from "../../api/http";
import { socket } from "../../api/socket";
import { useLoaded } from "../../components/hooks";

/** A change on disk is not announced, so they also load again when the user returns from another window. */
export function useSkills() {
  const loaded = useLoaded(() => api.get("/skills"));
  useEffect(() => {
    const { reload } = loaded;
    const stopListening = socket.listen(({ type }) => void ((type === "skills" || type === "resync") && reload()));
    addEventListener("focus", reload);
    return () => {
      stopListening();
      removeEventListener("focus", reload);
    };
  }, []);
  return loaded;
}
