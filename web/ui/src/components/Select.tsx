import { ChevronDown, type LucideIcon } from "lucide-preact";
import { Fragment } from "preact";
import { Button } from "./Button";
import { moveFocus } from "./Menu";
import { MenuOption } from "./MenuOption";
import { Popover } from "./Popover";

/** Neighbours with the same `group` stand under it. One that is `apart` follows a line. */
export type Option = [
  value: string | null,
  label: string,
  more?: { hint?: string; group?: string; apart?: boolean; disabled?: boolean },
];

interface Props {
  label: string;
  icon: LucideIcon;
  value: string | null;
  options: Option[];
  /** On the button, and for a screen reader, in place of the chosen option's label. Empty leaves the icon. */
  shown?: string;
  spoken?: string;
  class?: string;
  hint?: string;
  variant?: "ghost";
  /** The menu still opens, so that the hint can say why. */
  locked?: boolean;
  onChange: (value: string | null) => void;
}

export function Select({ label, icon, value, options, hint, variant, locked, onChange, ...props }: Props) {
  const chosen = props.spoken ?? options.find(([option]) => option === value)?.[1] ?? "…";
  return (
    <Popover
      trigger={(opens) => (
        <Button
          class={`picker ${props.class ?? ""}`}
          variant={variant}
          icon={icon}
          aria-label={`${label}: ${chosen}`}
          title={`${label}: ${chosen}`}
          aria-haspopup="menu"
          {...opens}
        >
          {props.shown !== "" && (
            <>
              <span class="truncate">{props.shown ?? chosen}</span>
              <ChevronDown />
            </>
          )}
        </Button>
      )}
    >
      {(close) => (
        <div class="select-menu">
          <div class="menu" role="menu" aria-label={label} onKeyDown={moveFocus}>
            {options.map(([option, text, more], index) => (
              <Fragment key={option}>
                {more?.group && more.group !== options[index - 1]?.[2]?.group && (
                  <p class="caption" aria-hidden>
                    {more.group}
                  </p>
                )}
                {more?.apart && <hr />}
                <MenuOption
                  text={text}
                  hint={more?.hint}
                  checked={option === value}
                  disabled={(locked || more?.disabled) && option !== value}
                  onClick={() => {
                    close();
                    if (!locked && !more?.disabled && option !== value) onChange(option);
                  }}
                />
              </Fragment>
            ))}
          </div>
          {hint && <p class="hint">{hint}</p>}
        </div>
      )}
    </Popover>
  );
}
