import type { ButtonHTMLAttributes, ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";

const GAP = 6;

interface Props {
  /** Renders the button that opens it, with the given attributes. */
  trigger: (attributes: ButtonHTMLAttributes) => ComponentChildren;
  children: (close: () => void) => ComponentChildren;
}

/** A panel beside its button. The browser closes it on Escape and on a click elsewhere. */
export function Popover({ trigger, children }: Props) {
  const id = useId();
  const ref = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(false);
  const close = () => ref.current?.hidePopover();

  useLayoutEffect(() => {
    const panel = ref.current;
    const button = document.querySelector(`[popovertarget="${id}"]`);
    if (!open || !panel || !button) return;
    const align = () => place(panel, button.getBoundingClientRect());
    // Its content is rendered just before it shows, when it has no size yet and cannot take the focus.
    const frame = requestAnimationFrame(() => {
      align();
      const first =
        panel.querySelector<HTMLElement>("[aria-checked=true]") ?? panel.querySelector<HTMLElement>("input, button");
      first?.focus({ preventScroll: true });
    });
    addEventListener("resize", align);
    return () => {
      cancelAnimationFrame(frame);
      removeEventListener("resize", align);
    };
  }, [open]);

  return (
    <>
      {trigger({ popovertarget: id, "aria-expanded": open })}
      <div
        ref={ref}
        id={id}
        class="popover"
        popover="auto"
        onBeforeToggle={(event) => setOpen(event.newState === "open")}
        onKeyDown={(event) => event.key === "Tab" && close()}
      >
        {open && children(close)}
      </div>
    </>
  );
}

function place(panel: HTMLElement, anchor: DOMRect): void {
  const fitsBelow = anchor.bottom + panel.offsetHeight + 2 * GAP < innerHeight || anchor.top < innerHeight / 2;
  Object.assign(panel.style, {
    left: `${Math.max(GAP, Math.min(anchor.left, innerWidth - panel.offsetWidth - GAP))}px`,
    top: fitsBelow ? `${anchor.bottom + GAP}px` : "auto",
    bottom: fitsBelow ? "auto" : `${innerHeight - anchor.top + GAP}px`,
  });
}
