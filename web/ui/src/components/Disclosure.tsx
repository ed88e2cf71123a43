import { ChevronRight } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

interface Props {
  class: string;
  /** Until the user has folded or unfolded it. */
  open?: boolean;
  summary: ComponentChildren;
  children: ComponentChildren;
}

/** What is folded away is not rendered. */
export function Disclosure(props: Props) {
  const [chosen, setOpen] = useState<boolean>();
  const open = chosen ?? props.open;
  return (
    <details class={`disclosure ${props.class}`} open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {props.summary}
        <ChevronRight class="chevron" />
      </summary>
      {open && props.children}
    </details>
  );
}
