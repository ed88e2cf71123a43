import { Ellipsis, type LucideIcon } from "lucide-preact";
import type { TargetedKeyboardEvent } from "preact";
import { IconButton } from "./Button";
import { Popover } from "./Popover";

export interface MenuItem {
  label: string;
  icon: LucideIcon;
  destructive?: boolean;
  onSelect: () => void;
}

export function Menu({ label, items }: { label: string; items: MenuItem[] }) {
  return (
    <Popover trigger={(opens) => <IconButton icon={Ellipsis} label={label} aria-haspopup="menu" {...opens} />}>
      {(close) => (
        <div class="menu" role="menu" aria-label={label} onKeyDown={moveFocus}>
          {items.map(({ label, icon: Icon, destructive, onSelect }) => (
            <button
              key={label}
              type="button"
              role="menuitem"
              class={destructive ? "option destructive" : "option"}
              onClick={() => {
                close();
                onSelect();
              }}
            >
              <Icon />
              {label}
            </button>
          ))}
        </div>
      )}
    </Popover>
  );
}

export function moveFocus(event: TargetedKeyboardEvent<HTMLElement>): void {
  const items = [...event.currentTarget.querySelectorAll("button")];
  const at = items.findIndex((item) => item === document.activeElement);
  const next = { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  items.at(next)?.focus();
}
