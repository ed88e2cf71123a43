import { BookMarked, Brain, Download, Info } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { attachmentAddress } from "../../api/http";
import { Problem } from "../../api/problem";
import type { Notice } from "../../api/types";
import { Spinner } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { Disclosure } from "../../components/Disclosure";
import { Link } from "../../components/Link";
import { t } from "../../i18n";
import { explainNotice } from "../../i18n/explain";
import { bytes, number } from "../../i18n/format";
import { Markdown } from "../../markdown/Markdown";
import { partOnDemand, quietlyOnDemand } from "../../shell/onDemand";
import type { ShownMessage } from "../../state/frames";
import type { Thread } from "../../state/thread";
import { passages } from "./passages";
import { ReplyFooter } from "./ReplyFooter";

const ToolCalls = partOnDemand(async () => (await import("./later")).ToolCalls);
const ReplyActions = quietlyOnDemand(async () => (await import("../thread/Actions")).ReplyActions);
const TurnCard = partOnDemand(async () => (await import("./later")).TurnCard);
const RaceNote = partOnDemand(async () => (await import("../racing/RaceNote")).RaceNote);
const Plan = partOnDemand(async () => (await import("../clis/Plan")).Plan);

export function Reply({ thread, message, waits }: { thread: Thread; message: ShownMessage; waits: boolean }) {
  const { content, thinking, toolCalls, attachments, turnMeta, live } = message;
  // The text before a call no longer changes, so a token renders only what follows the last.
  const { earlier, end } = useMemo(() => {
    const found = passages(content, toolCalls);
    const earlier = found.flatMap(({ start, end, rows }) => [
      end > start && <Markdown key={start} text={content.slice(start, end)} />,
      <ToolCalls key={rows[0]?.id} thread={thread} rows={rows} />,
    ]);
    return { earlier, end: found.at(-1)?.end ?? 0 };
  }, [toolCalls]);
  const error = turnMeta?.error;
  const notices = (turnMeta ?? live)?.notices ?? [];
  // Each is the whole plan as it then stood.
  const plan = notices.findLast(({ code }) => code === "cli_plan");
  return (
    <article id={`message-${message.id}`} class="reply" aria-label={t("thread.answer")} aria-busy={!turnMeta}>
      {thinking && (
        <Disclosure
          class="thinking"
          summary={
            <>
              <Brain />
              {t("reply.thinking")}
              <span class="hint">{t("reply.characters", { count: number(thinking.length) })}</span>
            </>
          }
        >
          <Markdown text={thinking} />
        </Disclosure>
      )}
      {[...earlier, <Markdown key={end} text={content.slice(end)} />]}
      {attachments.length > 0 && (
        <ul class="chips" aria-label={t("reply.files")}>
          {attachments.map(({ id, name }) => (
            <li key={id}>
              <a class="chip" href={attachmentAddress(thread.id, id)} download={name}>
                <Download />
                <span class="truncate">{name}</span>
              </a>
            </li>
          ))}
        </ul>
      )}
      {plan && <Plan notice={plan} />}
      {turnMeta?.card && <TurnCard thread={thread} turnId={message.id} card={turnMeta.card} />}
      {live?.progress && <Progress notice={live.progress} />}
      {turnMeta?.binding === "race" && <RaceNote thread={thread} message={message} />}
      {notices.map((notice) => notice.code !== "cli_plan" && <NoticeLine notice={notice} />)}
      {error && (
        <ProblemNote
          problem={new Problem(error.code, { ...error, provider: turnMeta.provider, model: turnMeta.model })}
          quiet
        >
          {content && t("reply.partKept")}
        </ProblemNote>
      )}
      {/* Its model has not been asked yet for a proposed skill, or for the command /team. */}
      {turnMeta?.card?.type !== "skill" && (turnMeta?.card?.type !== "team" || turnMeta.steps > 0) && (
        <ReplyFooter message={message} waits={waits}>
          {turnMeta && <ReplyActions thread={thread} message={message} />}
        </ReplyFooter>
      )}
    </article>
  );
}

function NoticeLine({ notice }: { notice: Notice }) {
  const text = explainNotice(notice);
  return notice.code === "memory_recalled" ? (
    <p class="note">
      <BookMarked />
      <Link class="plain" href="/memory">
        {text}
      </Link>
    </p>
  ) : (
    <p class="note">
      <Info />
      {text}
    </p>
  );
}

function Progress({ notice }: { notice: Notice }) {
  const [done, total] = [Number(notice.doneBytes ?? 0), Number(notice.totalBytes ?? 0)];
  const text = explainNotice(notice);
  return (
    <div class="card progress">
      <Spinner />
      <span role="status">{text}</span>
      {total > 0 && (
        <>
          <span class="hint">{t("reply.progress", { done: bytes(done), total: bytes(total) })}</span>
          <progress value={done} max={total} aria-label={text} />
        </>
      )}
    </div>
  );
}
