import { t } from "../../i18n";

const PRIORITIES = ["urgent", "high", "normal", "low"] as const;

export const priorityOptions = () => PRIORITIES.map((one): [string, string] => [one, t(`field.priority.${one}`)]);
