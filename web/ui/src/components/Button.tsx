import { LoaderCircle, type LucideIcon } from "lucide-preact";
import type { ButtonHTMLAttributes, ComponentChildren } from "preact";

interface Props extends ButtonHTMLAttributes {
  variant?: "primary" | "danger" | "ghost";
  icon?: LucideIcon;
  /** Unlike `disabled`, this keeps the focus where it is. */
  busy?: boolean;
  children?: ComponentChildren;
}

export function Button({ variant, icon: Icon, busy, children, class: extra = "", ...rest }: Props) {
  return (
    <button type="button" class={`button ${variant ?? ""} ${extra}`} aria-busy={busy} {...rest}>
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, class: extra = "", ...rest }: Props & { icon: LucideIcon; label: string }) {
  return <Button variant="ghost" class={`square ${extra}`} aria-label={label} title={label} {...rest} />;
}

export function Spinner() {
  return <LoaderCircle class="spinner" />;
}
