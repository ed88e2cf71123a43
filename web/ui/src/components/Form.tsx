import { Search } from "lucide-preact";
import type { ComponentChildren, InputHTMLAttributes, TargetedSubmitEvent } from "preact";
import { useId } from "preact/hooks";
import { t } from "../i18n";

/** What a form holds, by the names of its fields. */
export interface Entries {
  text(name: string): string;
  all(name: string): string[];
  reset(): void;
}

interface FormProps {
  onSubmit: (entries: Entries) => void;
  class?: string;
  children: ComponentChildren;
}

export function Form({ onSubmit, class: extra = "", children }: FormProps) {
  function submit(event: TargetedSubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = event.currentTarget;
    const data = new FormData(form);
    onSubmit({
      text: (name) => String(data.get(name) ?? ""),
      all: (name) => data.getAll(name).map(String),
      reset: () => form.reset(),
    });
  }
  return (
    <form class={`form ${extra}`} onSubmit={submit}>
      {children}
    </form>
  );
}

export function Field({ label, hint, ...input }: InputHTMLAttributes & { label: string; hint?: string }) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input id={id} class="input" aria-describedby={hint && `${id}-hint`} spellcheck={false} {...input} />
      {hint && (
        <p id={`${id}-hint`} class="hint">
          {hint}
        </p>
      )}
    </div>
  );
}

export function UsernameField() {
  return (
    <Field
      label={t("account.username")}
      name="username"
      autocomplete="username"
      autocapitalize="none"
      autofocus
      required
    />
  );
}

export function NewPasswordField({ label, autofocus }: { label: string; autofocus?: boolean }) {
  return (
    <Field
      label={label}
      hint={t("account.passwordHint")}
      name="password"
      type="password"
      autocomplete="new-password"
      autofocus={autofocus}
      required
    />
  );
}

export function SearchBox({ label, onQuery, ...input }: InputHTMLAttributes & SearchProps) {
  return (
    <div class="search">
      <Search />
      <input
        class="input"
        aria-label={label}
        placeholder={label}
        autocomplete="off"
        onInput={(event) => onQuery(event.currentTarget.value)}
        {...input}
      />
    </div>
  );
}

interface SearchProps {
  label: string;
  onQuery: (text: string) => void;
}

interface SelectProps {
  label: string;
  name: string;
  options: [value: string, label: string][];
  initial?: string | null;
}

// Once, so that rendering again keeps what the user chose.
const preselect = (option: HTMLOptionElement | null) => void (option && (option.defaultSelected = true));

export function SelectField({ label, name, options, initial }: SelectProps) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} class="input" name={name}>
        {options.map(([value, text]) => (
          <option key={value} value={value} ref={value === initial ? preselect : undefined}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

interface SwitchProps {
  label: string;
  checked: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => void;
}

export function Switch({ label, checked, disabled, onChange }: SwitchProps) {
  return (
    <button
      type="button"
      class="switch"
      role="switch"
      aria-label={label}
      aria-checked={checked}
      disabled={disabled}
      onClick={() => onChange(!checked)}
    />
  );
}

interface ChoiceProps<T> {
  label: string;
  value: T;
  options: [value: T, label: string][];
  onChange: (value: T) => void;
}

/** One of a few, side by side. */
export function Choice<T extends string>({ label, value, options, onChange }: ChoiceProps<T>) {
  const name = useId();
  return (
    <div class="choice" role="radiogroup" aria-label={label}>
      {options.map(([option, text]) => (
        <label key={option}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          {text}
        </label>
      ))}
    </div>
  );
}
