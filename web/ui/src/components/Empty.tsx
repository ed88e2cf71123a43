import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { t } from "../i18n";
import { Spinner } from "./Button";

/** Where there is nothing to show, and what to do about it. */
export function Empty({
  icon: Icon,
  text,
  children,
}: {
  icon: LucideIcon;
  text: string;
  children?: ComponentChildren;
}) {
  return (
    <div class="empty">
      <Icon />
      <p>{text}</p>
      {children}
    </div>
  );
}

export function Loading() {
  return (
    <div class="empty loading" role="status" aria-label={t("common.loading")}>
      <Spinner />
    </div>
  );
}
