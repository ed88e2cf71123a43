import { Ban, Check, CircleHelp, Hand, LoaderCircle, type LucideIcon, SkipForward, X } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { attachmentAddress } from "../../api/http";
import type { Approval, ToolRow } from "../../api/types";
import { Disclosure } from "../../components/Disclosure";
import { Link } from "../../components/Link";
import { isKey, t } from "../../i18n";
import { named } from "../../i18n/explain";
import { duration } from "../../i18n/format";
import type { Thread } from "../../state/thread";
import { ChildLinks, DELEGATING, PassedOnLink } from "../runs/links";
import { Arguments, preview } from "./Arguments";
import { CallProgress } from "./CallProgress";
import { parseDiff } from "./diff";
import { DiffSize, DiffView } from "./DiffView";

const LOOKS: Record<ToolRow["status"], [LucideIcon, string]> = {
  running: [LoaderCircle, "spinner"],
  succeeded: [Check, "is-success"],
  failed: [X, "is-danger"],
  denied: [Ban, "is-danger"],
  needs_approval: [Hand, "is-warning"],
  skipped: [SkipForward, ""],
  unknown: [CircleHelp, "is-warning"],
};

export function ToolCalls({ thread, rows }: { thread: Thread; rows: ToolRow[] }) {
  const askedBy = ({ status, approvalId }: ToolRow) =>
    status === "needs_approval" ? thread.approvals.value.find(({ id }) => id === approvalId) : undefined;
  return (
    <div class="tool-calls">
      {rows.map((row) => (
        <ToolCall key={row.id} thread={thread} row={row} approval={askedBy(row)} />
      ))}
    </div>
  );
}

function ToolCall({ thread, row, approval }: { thread: Thread; row: ToolRow; approval?: Approval }) {
  const { name, status, code, diff, images } = row;
  const changes = useMemo(() => (diff ? parseDiff(diff) : null), [diff]);
  const [Icon, look] = LOOKS[status];
  const decision = approval && approval.status !== "pending" && t(`approval.${approval.status}`);
  const reason = code ? reasonFor(code) : status === "unknown" && t("tool.unknownHint");
  // Where nothing else tells why the call had no result.
  const showsReason = status === "denied" || status === "skipped" || status === "unknown";
  const summary = (
    <>
      <Icon class={decision ? "" : look} />
      <code title={row.nativeName ? t("tool.nativeName", { name: row.nativeName }) : undefined}>{name}</code>
      <span class="truncate">{preview(row.input)}</span>
      {changes && <DiffSize lines={changes} />}
      <span class={status === "succeeded" ? "visually-hidden" : "hint"}>{decision || t(`tool.${status}`)}</span>
      {row.durationMs !== null && <span class="hint duration">{duration(row.durationMs)}</span>}
    </>
  );
  return (
    <div class="tool-call" role="group" aria-label={name}>
      <Disclosure class="tool-row" open={!!changes} summary={summary}>
        {changes ? (
          <>
            <DiffView lines={changes} />
            <Disclosure class="tool-raw" summary={t("tool.raw")}>
              <Details row={row} />
            </Disclosure>
          </>
        ) : (
          <Details row={row} reason={!showsReason && reason} waits={approval?.status === "pending"} />
        )}
      </Disclosure>
      {showsReason && reason && <p class="tool-reason hint">{reason}</p>}
      {DELEGATING.has(name) && <ChildLinks thread={thread} callId={row.id} />}
      <PassedOnLink row={row} />
      {status === "running" && <CallProgress thread={thread} callId={row.id} />}
      {!!images?.length && (
        <div class="tool-images">
          {images.map(({ attachmentId = "", name }) => (
            <a key={attachmentId} href={attachmentAddress(thread.id, attachmentId)} download={name}>
              <img src={attachmentAddress(thread.id, attachmentId)} alt={name} loading="lazy" />
            </a>
          ))}
        </div>
      )}
    </div>
  );
}

/** An MCP server's failure reads the same on a row as on its card. */
function reasonFor(code: string): string {
  return named(code.startsWith("mcp_") && isKey(`error.${code}`) ? "error" : "reason", code);
}

function Details({ row, reason, waits }: { row: ToolRow; reason?: string | false; waits?: boolean }) {
  const { name, status, input, output } = row;
  return (
    <div class="tool-details">
      {reason && (
        <p class="hint">
          {reason} {waits && <Link href="/autonomy">{t("approval.openQueue")}</Link>}
        </p>
      )}
      <Arguments input={input} />
      {output && status !== "needs_approval" && (
        <div>
          <p class="caption">{t("tool.output")}</p>
          {name === "git_diff" && output.startsWith("diff ") ? (
            <DiffView lines={parseDiff(output)} />
          ) : (
            <pre class="output" tabindex={0}>
              {output}
            </pre>
          )}
        </div>
      )}
    </div>
  );
}
