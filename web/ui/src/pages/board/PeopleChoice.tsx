import { t } from "../../i18n";
import type { Person } from "./names";

interface Props {
  label: string;
  name: string;
  hint?: string;
  people: (Person & { role?: string })[];
  chosen: string[];
}

export function PeopleChoice({ label, name, hint, people, chosen }: Props) {
  return (
    <fieldset class="field">
      <legend>{label}</legend>
      {hint && <p class="hint">{hint}</p>}
      <div class="people-choice">
        {people.map(({ id, username, role }) => (
          <label key={id} class="check">
            <input type="checkbox" name={name} value={id} defaultChecked={chosen.includes(id)} />
            <span class="truncate">{username}</span>
            {role === "guest" && <span class="hint">{t("role.guest")}</span>}
          </label>
        ))}
      </div>
    </fieldset>
  );
}
