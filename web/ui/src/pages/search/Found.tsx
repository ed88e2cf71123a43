// A conversation that was opened at one of its messages.
import { signal } from "@preact/signals";
import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { api } from "../../api/http";
import type { Schema } from "../../api/types";
import { Button } from "../../components/Button";
import { Callout, ProblemNote } from "../../components/Callout";
import { Loading } from "../../components/Empty";
import { useAction, useLoaded } from "../../components/hooks";
import { t } from "../../i18n";
import { draftOf } from "../../state/drafts";
import { navigate } from "../../state/router";
import { canChat } from "../../state/session";
import type { Thread } from "../../state/thread";
import { Question } from "../conversation/Question";
import { Reply } from "../conversation/Reply";
import { Transcript } from "../conversation/Transcript";
import { MESSAGE } from "../thread/paths";

const [AT_FIRST, STEP] = [10, 50];

/** What the search matched, to be marked in the message. */
const matched = signal<string[]>([]);

export function showMessage(conversationId: string, messageId: string, snippet: Schema["Stretch"][]): void {
  matched.value = snippet.filter(({ isMatch }) => isMatch).map(({ text }) => text);
  navigate(`/conversations/${conversationId}#message-${messageId}`);
}

interface Props {
  thread: Thread;
  messageId: string;
}

export function Found({ thread, messageId }: Props) {
  const leave = () => navigate(`/conversations/${thread.id}`);
  const isSending = draftOf(thread.id).outgoing.value.length > 0;
  useEffect(() => void (isSending && leave()), [isSending]);
  const isLoaded = thread.messages.value.some(({ id }) => id === messageId);
  useShown(messageId, isLoaded);
  if (isLoaded) return <Transcript thread={thread} />;
  return <Excerpt key={messageId} thread={thread} messageId={messageId} leave={leave} />;
}

/** Only its neighbours are loaded, however far back it is, and the conversation stays on its branch. */
function Excerpt({ thread, messageId, leave }: Props & { leave: () => void }) {
  const path = { conversation_id: thread.id, message_id: messageId };
  const [query, setQuery] = useState({ earlier: AT_FIRST, later: AT_FIRST });
  const load = () => api.get("/conversations/{conversation_id}/excerpts/{message_id}", { path, query });
  const { value, problem } = useLoaded(load, [query]);
  const scroller = useRef<HTMLDivElement>(null);
  const switching = useAction();
  useShown(messageId, !!value);
  useKeptInPlace(scroller, value?.messages[0]?.id);

  async function continueHere() {
    await api.post(`${MESSAGE}/select`, { path });
    await thread.reload();
    leave();
  }

  const toLatest = <Button onClick={leave}>{t("found.toLatest")}</Button>;
  const ways = (
    <>
      {!value?.isCurrent && canChat.value && (
        <Button busy={switching.busy} onClick={() => switching.run(continueHere)}>
          {t("found.continue")}
        </Button>
      )}
      {toLatest}
    </>
  );
  return (
    <>
      <div class="banner excerpt-note">
        <ProblemNote problem={problem ?? switching.problem} action={toLatest} />
        {value && <Callout action={ways}>{t(value.isCurrent ? "found.earlier" : "found.otherBranch")}</Callout>}
      </div>
      <div class="transcript">
        <div ref={scroller} class="scroller" role="region" aria-label={t("thread.label")} tabindex={0}>
          <div class="messages">
            {!value && !problem && <Loading />}
            {value?.hasEarlier && (
              <Button class="earlier" onClick={() => setQuery({ ...query, earlier: query.earlier + STEP })}>
                {t("thread.earlier")}
              </Button>
            )}
            {value?.messages.map((message) =>
              message.role === "user" ? (
                <Question key={message.id} thread={thread} message={message} queued={false} />
              ) : (
                <Reply key={message.id} thread={thread} message={message} waits={false} />
              ),
            )}
            {value?.hasLater && (
              <Button class="earlier" onClick={() => setQuery({ ...query, later: query.later + STEP })}>
                {t("found.later")}
              </Button>
            )}
          </div>
        </div>
      </div>
    </>
  );
}

/** What is being read stays in place while earlier messages appear above it. */
function useKeptInPlace(scroller: RefObject<HTMLElement | null>, firstId: string | undefined): void {
  const first = scroller.current?.querySelector("article");
  const top = first?.getBoundingClientRect().top ?? 0;
  useLayoutEffect(
    () => void (first && scroller.current?.scrollBy(0, first.getBoundingClientRect().top - top)),
    [firstId],
  );
}

/** Outlines the message, and scrolls to the first match in it. */
function useShown(messageId: string, isRendered: boolean): void {
  const words = matched.value;
  useEffect(() => {
    const article = isRendered && document.getElementById(`message-${messageId}`);
    if (!article) return;
    article.ariaCurrent = "true";
    const ranges = rangesOf(words, article);
    CSS.highlights?.set("found", new Highlight(...ranges));
    // After the transcript has gone to its end, so that it takes this for the reader's own move.
    const frame = requestAnimationFrame(() => {
      const match = ranges[0]?.startContainer.parentElement;
      (match ?? article).scrollIntoView({ block: match ? "center" : "start" });
    });
    return () => {
      cancelAnimationFrame(frame);
      article.ariaCurrent = null;
      CSS.highlights?.delete("found");
    };
  }, [messageId, isRendered, words]);
}

function rangesOf(words: string[], article: Element): Range[] {
  const ranges: Range[] = [];
  for (const block of article.querySelectorAll(":scope > :is(.markdown, .bubble)")) {
    const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode());) {
      for (const word of new Set(words)) {
        const at = node.nodeValue?.indexOf(word) ?? -1;
        if (at < 0) continue;
        const range = new Range();
        range.setStart(node, at);
        range.setEnd(node, at + word.length);
        ranges.push(range);
      }
    }
  }
  return ranges;
}
