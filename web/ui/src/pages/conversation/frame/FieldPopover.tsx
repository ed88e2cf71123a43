import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { Button } from "../../../components/Button";
import { Popover } from "../../../components/Popover";
import { t } from "../../../i18n";

interface Props {
  label: string;
  icon: LucideIcon;
  /** While it is empty, only the icon shows. */
  shown: string;
  class?: string;
  children: (close: () => void) => ComponentChildren;
}

/** A field that is edited in a small form. */
export function FieldPopover({ label, icon, shown, class: extra = "", children }: Props) {
  const name = `${label}: ${shown || t("field.none")}`;
  return (
    <Popover
      trigger={(opens) => (
        <Button class={`picker ${extra}`} variant="ghost" icon={icon} aria-label={name} title={name} {...opens}>
          {shown && <span class="truncate">{shown}</span>}
        </Button>
      )}
    >
      {(close) => (
        // Tab closes a menu, but here it leads to the next control.
        <div
          class="field-editor"
          role="group"
          aria-label={label}
          onKeyDown={(event) => event.key === "Tab" && event.stopPropagation()}
        >
          {children(close)}
        </div>
      )}
    </Popover>
  );
}
