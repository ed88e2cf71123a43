import type { Agent } from "../../api/types";
import { isKey, t } from "../../i18n";

/** A built-in description is translated for as long as nobody has changed it. Models read the stored one. */
export function descriptionOf({ description = "" }: Agent): string {
  const key = `builtInAgent.${description.replaceAll(" ", "-")}`;
  return isKey(key) ? t(key) : description;
}
