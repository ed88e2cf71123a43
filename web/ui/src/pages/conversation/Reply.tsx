import { Brain, Info } from "lucide-preact";
import { Problem } from "../../api/problem";
import type { Notice } from "../../api/types";
import { Spinner } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { Disclosure } from "../../components/Disclosure";
import { t } from "../../i18n";
import { explainNotice } from "../../i18n/explain";
import { bytes } from "../../i18n/format";
import { Markdown } from "../../markdown/Markdown";
import type { ShownMessage } from "../../state/frames";
import { ReplyFooter } from "./ReplyFooter";
import { ToolCall } from "./ToolCall";

export function Reply({ message }: { message: ShownMessage }) {
  const { content, thinking, toolCalls, turnMeta, live } = message;
  const error = turnMeta?.error;
  return (
    <article class="reply" aria-label={t("thread.answer")} aria-busy={!turnMeta}>
      {thinking && (
        <Disclosure
          class="thinking"
          summary={
            <>
              <Brain />
              {t("reply.thinking")}
            </>
          }
        >
          <Markdown text={thinking} />
        </Disclosure>
      )}
      {toolCalls.length > 0 && (
        <div class="tool-calls">
          {toolCalls.map((row) => (
            <ToolCall key={row.id} row={row} />
          ))}
        </div>
      )}
      <Markdown text={content} />
      {live?.progress && <Progress notice={live.progress} />}
      {(turnMeta ?? live)?.notices.map((notice) => (
        <p class="note">
          <Info />
          {explainNotice(notice)}
        </p>
      ))}
      {error && (
        <ProblemNote
          problem={new Problem(error.code, { ...error, provider: turnMeta.provider, model: turnMeta.model })}
          quiet
        >
          {content && t("reply.partKept")}
        </ProblemNote>
      )}
      <ReplyFooter message={message} />
    </article>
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
