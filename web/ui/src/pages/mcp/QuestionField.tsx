// One field of a server's question, and how its answer is read from the form.
import type { InputHTMLAttributes } from "preact";
import type { Schema } from "../../api/types";
import { type Entries, Field } from "../../components/Form";
import { t } from "../../i18n";

type Asked = Schema["McpField"];

const INPUT_TYPES = new Map([
  ["email", "email"],
  ["uri", "url"],
  ["date", "date"],
  ["date-time", "datetime-local"],
]);

// A control named like one of the form's own properties would hide it.
const controlName = ({ name }: Asked) => `answer.${name}`;

export function QuestionField({ field }: { field: Asked }) {
  const { kind, required, description } = field;
  const name = controlName(field);
  const label = required || kind === "boolean" ? field.label : t("mcp.optional", field);
  const hint = description && <p class="hint">{description}</p>;

  if (kind === "boolean") {
    return (
      <div>
        <label class="check">
          <input type="checkbox" name={name} defaultChecked={field.default === true} />
          {label}
        </label>
        {hint}
      </div>
    );
  }
  if (kind === "choice" || kind === "choices") {
    return (
      <fieldset class="field">
        <legend>{label}</legend>
        <div class="question-options">
          {field.options.map((option) => (
            <label key={option.value} class="check">
              <input
                {...(kind === "choice" ? { type: "radio", required } : { type: "checkbox" })}
                name={name}
                value={option.value}
                defaultChecked={[field.default].flat().includes(option.value)}
              />
              {option.label}
            </label>
          ))}
        </div>
        {hint}
      </fieldset>
    );
  }
  return (
    <Field
      label={label}
      hint={description ?? undefined}
      name={name}
      defaultValue={initialText(field)}
      autocomplete="off"
      required={required}
      {...limits(field)}
    />
  );
}

function limits({ kind, format, minimum, maximum }: Asked): InputHTMLAttributes {
  const [min, max] = [minimum ?? undefined, maximum ?? undefined];
  if (kind !== "text") return { type: "number", step: kind === "integer" ? 1 : "any", min, max };
  return { type: INPUT_TYPES.get(format ?? "") ?? "text", minLength: min, maxLength: max } as InputHTMLAttributes;
}

function initialText(field: Asked): string {
  const text = String(field.default ?? "");
  const moment = new Date(text);
  if (field.format !== "date-time" || isNaN(+moment)) return text;
  // The control takes the local time, without a zone.
  return new Date(+moment - moment.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** Null where it was left empty. */
export function answerIn(form: Entries, field: Asked): Asked["default"] {
  const given = form.all(controlName(field));
  const [text] = given;
  if (field.kind === "boolean") return given.length > 0;
  // Null would bring back a default that was unticked.
  if (field.kind === "choices") return given.length || field.default || field.required ? given : null;
  if (!text) return null;
  if (field.kind === "number" || field.kind === "integer") return Number(text);
  return field.format === "date-time" ? new Date(text).toISOString() : text;
}
