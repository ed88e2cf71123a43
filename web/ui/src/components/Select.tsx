import { Check, ChevronDown, type LucideIcon } from "lucide-preact";
import { Button } from "./Button";
import { moveFocus } from "./Menu";
import { Popover } from "./Popover";

interface Props {
  label: string;
  icon: LucideIcon;
  value: string | null;
  options: [value: string | null, label: string][];
  hint?: string;
  variant?: "ghost";
  /** The menu still opens, so that the hint can say why. */
  locked?: boolean;
  onChange: (value: string | null) => void;
}

export function Select({ label, icon, value, options, hint, variant, locked, onChange }: Props) {
  const shown = options.find(([option]) => option === value)?.[1] ?? "…";
  return (
    <Popover
      trigger={(opens) => (
        <Button
          class="picker"
          variant={variant}
          icon={icon}
          aria-label={`${label}: ${shown}`}
          aria-haspopup="menu"
          {...opens}
        >
          <span class="truncate">{shown}</span>
          <ChevronDown />
        </Button>
      )}
    >
      {(close) => (
        <div class="select-menu">
          <div class="menu" role="menu" aria-label={label} onKeyDown={moveFocus}>
            {options.map(([option, text]) => (
              <button
                key={option}
                type="button"
                class="option"
                role="menuitemradio"
                aria-checked={option === value}
                aria-disabled={locked && option !== value}
                onClick={() => {
                  close();
                  if (!locked && option !== value) onChange(option);
                }}
              >
                <span class="option-text">{text}</span>
                {option === value && <Check />}
              </button>
            ))}
          </div>
          {hint && <p class="hint">{hint}</p>}
        </div>
      )}
    </Popover>
  );
}
