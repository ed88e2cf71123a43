import { Hand } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import type { Approval } from "../../api/types";
import { Button } from "../../components/Button";
import { Callout, ProblemNote } from "../../components/Callout";
import { useAction } from "../../components/hooks";
import { Link } from "../../components/Link";
import { t } from "../../i18n";
import { named } from "../../i18n/explain";
import { permissionsRevision } from "../../state/permissions";
import { canChat, isAdmin, user } from "../../state/session";
import { focusComposer } from "../conversation/focus";
import { AlwaysAllow, ruleWouldCount } from "./AlwaysAllow";
import { Arguments } from "./Arguments";

/** Outside its conversation, `origin` says where it comes from. */
export function ApprovalCard({ approval, origin }: { approval: Approval; origin?: ComponentChildren }) {
  const { id, tool, input, reason, needsAdmin, status } = approval;
  const [wasPending] = useState(status === "pending");
  const [decidedHere, setDecidedHere] = useState(false);
  const [isRuling, setRuling] = useState(false);
  const { busy, problem, run } = useAction();

  async function decide(approves: boolean) {
    const path = { approval_id: id };
    setDecidedHere(true);
    try {
      if (approves) await api.post("/autonomy/approvals/{approval_id}/approve", { path, body: { continue: true } });
      else await api.post("/autonomy/approvals/{approval_id}/reject", { path });
      focusComposer();
    } catch (error) {
      setDecidedHere(false);
      throw error;
    } finally {
      // A lapse is not announced.
      permissionsRevision.value++;
    }
  }

  if (status !== "pending") {
    if (status === "approved" && decidedHere) return null;
    const isElsewhere = status !== "expired" && !decidedHere && (wasPending || approval.decidedBy !== user.value?.id);
    return (
      <Callout>
        {isElsewhere && t("approval.elsewhere")} {t(`approvalOutcome.${status}`, { tool })}
      </Callout>
    );
  }

  const mayDecide = canChat.value && (isAdmin.value || approval.userId === user.value?.id);
  const mayApprove = mayDecide && (isAdmin.value || !needsAdmin);
  const title = t("approval.title", { tool });
  return (
    <section class="card approval" aria-label={title}>
      <header>
        <Hand class="is-warning" />
        <div>
          <h2>{title}</h2>
          <p>{named("reason", reason)}</p>
          {origin && <p class="hint">{origin}</p>}
        </div>
      </header>
      <Arguments input={input} />
      {needsAdmin && (tool === "run_command" || !mayApprove) && (
        <Callout tone="warning" quiet>
          {t(mayApprove ? "approval.unconfined" : "approval.needsAdmin")}
        </Callout>
      )}
      <ProblemNote problem={problem} />
      <footer aria-busy={busy}>
        {mayApprove && (
          <Button variant="primary" onClick={() => run(() => decide(true))}>
            {t("approval.approve")}
          </Button>
        )}
        {mayDecide ? (
          <Button onClick={() => run(() => decide(false))}>{t("approval.reject")}</Button>
        ) : (
          <p class="hint">{t("error.approval_not_yours")}</p>
        )}
        {mayApprove && ruleWouldCount(approval) && (
          <Button variant="ghost" aria-haspopup="dialog" onClick={() => setRuling(true)}>
            {t("always.title")}
          </Button>
        )}
        {!origin && (
          <Link class="plain hint" href="/autonomy">
            {t("approval.openQueue")}
          </Link>
        )}
      </footer>
      {isRuling && <AlwaysAllow approval={approval} onRuled={() => decide(true)} onClose={() => setRuling(false)} />}
    </section>
  );
}
