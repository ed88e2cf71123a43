// The ways between a conversation and those that it delegated.
import { CornerDownRight, CornerLeftUp } from "lucide-preact";
import { api } from "../../api/http";
import type { ToolRow } from "../../api/types";
import { useLoaded } from "../../components/hooks";
import { Link } from "../../components/Link";
import { t } from "../../i18n";
import { titleOf } from "../../state/conversations";
import { findAgent } from "../../state/models";
import type { Thread } from "../../state/thread";
import { nameOf } from "./Branches";
import { useRuns } from "./runs";

export const DELEGATING = new Set([
  "run_specialist",
  "delegate_to_agent",
  "create_sub_conversation",
  "opencode_run",
  "team_member",
  "resume_specialist",
]);

/** Under the row of the call that started them. */
export function ChildLinks({ thread, callId }: { thread: Thread; callId: string }) {
  const children = useRuns(thread).children.value;
  const started = children?.filter((one) => one.callId === callId && one.parentId === thread.id);
  return (
    <>
      {started?.map((child) => (
        <Link
          key={child.conversationId}
          aria-label={started.length > 1 ? undefined : `${t("runs.openOne")}: ${nameOf(child)}`}
          class="kin child plain hint"
          href={`/conversations/${child.conversationId}`}
        >
          <CornerDownRight />
          <span class="truncate">
            {started.length > 1 ? t("runs.open", { name: nameOf(child) }) : t("runs.openOne")}
          </span>
        </Link>
      ))}
    </>
  );
}

export function AskedBy({ thread, childId }: { thread: Thread; childId: string }) {
  const child = useRuns(thread).children.value?.find((one) => one.conversationId === childId);
  return <Link href={`/conversations/${childId}`}>{t("runs.askedBy", { name: child ? nameOf(child) : "…" })}</Link>;
}

export function ParentLink({ parentId }: { parentId: string }) {
  const request = { path: { conversation_id: parentId }, query: { limit: 1 } };
  const parent = useLoaded(() => api.get("/conversations/{conversation_id}", request), [parentId]).value;
  return (
    <Link class="kin plain hint" href={`/conversations/${parentId}`}>
      <CornerLeftUp />
      <span class="truncate">{t("runs.delegatedBy", { name: parent ? titleOf(parent) : "…" })}</span>
    </Link>
  );
}

const POINTING = new Set(["handoff_to_colleague", "assign_task", "board_create"]);

/** Under the row of a call that has put work into another conversation. */
export function PassedOnLink({ row: { name, input, output } }: { row: ToolRow }) {
  const id = POINTING.has(name) && /^Conversation: (\w+)$/m.exec(output ?? "")?.[1];
  if (!id) return null;
  const colleague = findAgent(String(input.agent))?.name ?? input.agent;
  return (
    <Link class="kin child plain hint" href={`/conversations/${id}`}>
      <CornerDownRight />
      <span class="truncate">
        {name === "handoff_to_colleague" ? t("run.openColleague", { name: colleague }) : t("run.openCard")}
      </span>
    </Link>
  );
}
