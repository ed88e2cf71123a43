import { api } from "../api/http";
import { useLoaded } from "../components/hooks";
import { isAdmin, user } from "./session";

export type Usernames = Map<string, string>;

/** By id. Only an admin is told of the others. */
export function useUsernames(): Usernames {
  const { value } = useLoaded(async () => (isAdmin.value ? (await api.get("/users")).users : [user.value!]));
  return new Map(value?.map(({ id, username }) => [id, username]));
}
