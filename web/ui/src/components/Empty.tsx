import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { Problem } from "../api/problem";
import { t } from "../i18n";
import { Spinner } from "./Button";
import { ProblemNote } from "./Callout";

interface Props {
  icon: LucideIcon;
  text: string;
  children?: ComponentChildren;
}

/** Where there is nothing to show, and what to do about it. */
export function Empty({ icon: Icon, text, children }: Props) {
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

export function EmptyCard(props: Props) {
  return (
    <div class="card">
      <Empty {...props} />
    </div>
  );
}

/** In place of what has not been loaded. */
export function Pending({ problem }: { problem: Problem | null | undefined }) {
  return problem ? <ProblemNote problem={problem} /> : <Loading />;
}
