// What is built in has English names in the API, and is shown in the user's language until someone renames it.
import type { Project, Schema } from "../../api/types";
import { isKey, t } from "../../i18n";
import { user } from "../../state/session";

export type Stage = Schema["Stage"];
export type Person = Pick<Schema["Person"], "id" | "username">;

const BUILT_IN: Record<string, string> = {
  inbox: "Inbox",
  todo: "To do",
  doing: "In progress",
  review: "Review",
  done: "Done",
  general: "General",
};

/** Of a stage or a project type. */
export function shownName({ id, name }: { id?: string | null; name: string }): string {
  const key = `builtIn.${id}`;
  return id && BUILT_IN[id] === name && isKey(key) ? t(key) : name;
}

/** Of a stage that is known by its name alone. */
export function shownStageName(name: string): string {
  return shownName({ id: Object.keys(BUILT_IN).find((id) => BUILT_IN[id] === name), name });
}

/** Who sees the conversations of a project, or those that are in none. */
export function peopleOf(project: Project | undefined): Person[] {
  return project?.members ?? (user.value ? [user.value] : []);
}
