import { ArrowDown, MessageSquare, Play } from "lucide-preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { TurnMeta } from "../../api/types";
import { Button, IconButton } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { Empty } from "../../components/Empty";
import { useAction } from "../../components/hooks";
import { t } from "../../i18n";
import { partOnDemand } from "../../shell/onDemand";
import { draftOf } from "../../state/drafts";
import type { ShownMessage } from "../../state/frames";
import { canChat } from "../../state/session";
import type { Thread } from "../../state/thread";
import { OutgoingQuestion, Question } from "./Question";
import { Reply } from "./Reply";
import { useFollowing } from "./useFollowing";

const Approvals = partOnDemand(async () => (await import("./later")).Approvals);
const ParentLink = partOnDemand(async () => (await import("./later")).ParentLink);
const ServerQuestions = partOnDemand(async () => (await import("../mcp/ServerQuestions")).ServerQuestions);

const RESUMABLE: (TurnMeta["outcome"] | undefined)[] = ["stopped", "interrupted", "failed"];

export function Transcript({ thread }: { thread: Thread }) {
  const { scroller, isAway, follow } = useFollowing();
  const [earlier, resume] = [useAction(), useAction()];
  const messages = thread.messages.value;
  const outgoing = draftOf(thread.id).outgoing.value;
  const [running, isWorking] = [thread.running.value, thread.isWorking.value];
  const last = messages.at(-1);
  const lastOutcome = last?.turnMeta?.outcome;
  const isWaiting = thread.conversation.value?.status === "waiting_approval";
  const parentId = thread.conversation.value?.parentId;
  const hasAsked = isWaiting || messages.some(({ toolCalls }) => toolCalls.some(({ approvalId }) => approvalId));
  const questionNotices = running?.live?.notices.filter(({ code }) => String(code).startsWith("mcp_question")).length;

  useLayoutEffect(() => void (outgoing.length && follow()), [outgoing.length]);

  // What is being read stays in place while earlier messages appear above it.
  const anchor = useRef<{ element: Element; top: number }>(null);
  useLayoutEffect(() => {
    if (anchor.current)
      scroller.current?.scrollBy(0, anchor.current.element.getBoundingClientRect().top - anchor.current.top);
    anchor.current = null;
  }, [messages[0]?.id]);
  const loadEarlier = () =>
    thread.loadEarlier(() => {
      const element = scroller.current?.querySelector("article");
      anchor.current = element ? { element, top: element.getBoundingClientRect().top } : null;
    });

  return (
    <div class="transcript">
      <div ref={scroller} class="scroller" role="region" aria-label={t("thread.label")} tabindex={0}>
        <div class="messages">
          {parentId && <ParentLink parentId={parentId} />}
          {thread.hasEarlier.value && (
            <Button class="earlier" busy={earlier.busy} onClick={() => earlier.run(loadEarlier)}>
              {t("thread.earlier")}
            </Button>
          )}
          <ProblemNote problem={earlier.problem} />
          {messages.map((message) => (
            <Entry
              key={message.id}
              thread={thread}
              message={message}
              queued={!!running && message.seq > running.seq}
              waits={isWaiting && message === last}
            />
          ))}
          {hasAsked && <Approvals thread={thread} turnId={last?.id} />}
          {!!questionNotices && <ServerQuestions conversationId={thread.id} revision={questionNotices} />}
          {outgoing.map((message) => (
            <OutgoingQuestion message={message} />
          ))}
          {!messages.length && !outgoing.length && <Empty icon={MessageSquare} text={t("thread.empty")} />}
          {canChat.value && !isWorking && !outgoing.length && RESUMABLE.includes(lastOutcome) && (
            <div class="resume">
              <Button icon={Play} busy={resume.busy} onClick={() => resume.run(() => thread.resume())}>
                {t("thread.resume")}
              </Button>
              <ProblemNote problem={resume.problem} />
            </div>
          )}
        </div>
      </div>
      {isAway && <IconButton class="to-end" icon={ArrowDown} label={t("thread.toEnd")} onClick={follow} />}
      <p class="visually-hidden" role="status">
        {isWorking ? t("status.working") : lastOutcome && t(`outcome.${lastOutcome}`)}
      </p>
    </div>
  );
}

interface EntryProps {
  thread: Thread;
  message: ShownMessage;
  queued: boolean;
  /** The conversation still waits for an approval that this reply asked for. */
  waits: boolean;
}

/** A token renders its own reply again, and no other message. */
function Entry({ thread, message, queued, waits }: EntryProps) {
  return useMemo(
    () =>
      message.role === "user" ? (
        <Question thread={thread} message={message} queued={queued} />
      ) : (
        <Reply thread={thread} message={message} waits={waits} />
      ),
    [message, queued, waits],
  );
}
