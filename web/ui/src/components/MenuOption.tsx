import { Check } from "lucide-preact";

interface Props {
  text: string;
  hint?: string;
  /** Others can be checked beside it. */
  several?: boolean;
  checked: boolean;
  /** It can still be reached and clicked. */
  disabled?: boolean;
  onClick: () => void;
}

export function MenuOption({ text, hint, several, checked, disabled, onClick }: Props) {
  return (
    <button
      type="button"
      class="option"
      role={several ? "menuitemcheckbox" : "menuitemradio"}
      aria-checked={checked}
      aria-disabled={disabled}
      onClick={onClick}
    >
      <span class="option-text">
        {text}
        {hint && <span class="hint">{hint}</span>}
      </span>
      {checked && <Check />}
    </button>
  );
}
