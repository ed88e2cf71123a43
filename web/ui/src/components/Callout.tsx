import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Problem } from "../api/problem";
import { t } from "../i18n";
import { explain } from "../i18n/explain";
import { path } from "../state/router";
import { isAdmin } from "../state/session";
import type { Tone } from "./Badge";
import { Link } from "./Link";

const ICONS = { neutral: Info, accent: Info, success: CircleCheck, warning: TriangleAlert, danger: CircleAlert };

interface Props {
  tone?: Tone;
  /** Part of a record, such as an old turn's failure, and so no news to a screen reader. */
  quiet?: boolean;
  action?: ComponentChildren;
  children?: ComponentChildren;
}

export function Callout({ tone = "neutral", quiet, action, children }: Props) {
  const Icon = ICONS[tone];
  return (
    <div class={`callout ${tone}`} role={quiet ? undefined : tone === "danger" ? "alert" : "status"}>
      <Icon />
      <div class="callout-body">{children}</div>
      {action}
    </div>
  );
}

/** A problem in the user's language, with its details and the way to its remedy. */
export function ProblemNote({ problem, children, ...rest }: Props & { problem: Problem | null | undefined }) {
  if (!problem) return null;
  const { text, detail, remedy } = explain(problem);
  return (
    <Callout tone="danger" {...rest}>
      <p>
        {text} {children}{" "}
        {remedy &&
          !path.value.startsWith("/providers") &&
          (isAdmin.value ? <Link href={remedy.href}>{t(remedy.label)}</Link> : t("problem.askAdmin"))}
      </p>
      {detail && (
        <details>
          <summary>{t("problem.details")}</summary>
          <pre>{detail}</pre>
        </details>
      )}
    </Callout>
  );
}
