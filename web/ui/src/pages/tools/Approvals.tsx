import { useLayoutEffect } from "preact/hooks";
import { api } from "../../api/http";
import { socket } from "../../api/socket";
import { Button } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { useLoaded } from "../../components/hooks";
import { t } from "../../i18n";
import { permissionsRevision } from "../../state/permissions";
import type { Thread } from "../../state/thread";
import { AskedBy } from "../runs/links";
import { ApprovalCard } from "./ApprovalCard";

/** Keeps a thread's approvals current, and shows those of its last turn and its children. The queue has all. */
export function Approvals({ thread, turnId }: { thread: Thread; turnId?: string }) {
  const load = () => api.get("/autonomy/approvals", { query: { conversationId: thread.id } });
  const { value, problem, reload } = useLoaded(load, [permissionsRevision.value]);
  useLayoutEffect(() => void (value && (thread.approvals.value = value.approvals)), [value]);
  const shown = value?.approvals.filter((one) => one.turnId === turnId && !one.usedAt).reverse();
  const fromBelow = value?.approvals.filter((one) => one.conversationId !== thread.id && one.status === "pending");
  return (
    <>
      {!socket.problem.value && (
        <ProblemNote problem={problem} action={<Button onClick={reload}>{t("common.retry")}</Button>} />
      )}
      {shown?.map((approval) => (
        <ApprovalCard key={approval.id} approval={approval} />
      ))}
      {fromBelow?.reverse().map((approval) => (
        <ApprovalCard
          key={approval.id}
          // A standing rule that is made here holds for this conversation, and so for all below it.
          approval={{ ...approval, conversationId: thread.id }}
          origin={<AskedBy thread={thread} childId={approval.conversationId} />}
        />
      ))}
    </>
  );
}
