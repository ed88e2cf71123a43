import { ChevronRight } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

/** Folded at first. What is folded away is not rendered. */
export function Disclosure(props: { class: string; summary: ComponentChildren; children: ComponentChildren }) {
  const [open, setOpen] = useState(false);
  return (
    <details class={`disclosure ${props.class}`} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {props.summary}
        <ChevronRight class="chevron" />
      </summary>
      {open && props.children}
    </details>
  );
}
