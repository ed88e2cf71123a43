import { FileText } from "lucide-preact";
import { useState } from "preact/hooks";
import { attachmentAddress } from "../../api/http";
import type { Attachment, Message } from "../../api/types";
import { Button, Spinner } from "../../components/Button";
import { t } from "../../i18n";
import { quietlyOnDemand } from "../../shell/onDemand";
import type { Outgoing } from "../../state/drafts";
import { findProject } from "../../state/projects";
import { user } from "../../state/session";
import type { Thread } from "../../state/thread";

const QuestionActions = quietlyOnDemand(async () => (await import("../thread/Actions")).QuestionActions);

// A pasted log must not bury the conversation, nor take seconds to lay out.
const FOLD_AFTER = 2_000;

export function Question({ thread, message, queued }: { thread: Thread; message: Message; queued: boolean }) {
  const author = otherAuthor(thread, message);
  return (
    <article id={`message-${message.id}`} class="question" aria-label={author || t("thread.question")}>
      {author && <p class="hint">{author}</p>}
      {message.attachments.length > 0 && (
        <ul class="chips">
          {message.attachments.map((attachment) => (
            <li key={attachment.id}>
              <AttachmentLink attachment={attachment} href={attachmentAddress(thread.id, attachment.id)} />
            </li>
          ))}
        </ul>
      )}
      <Bubble text={message.content} />
      <div class="question-foot">
        <QuestionActions thread={thread} message={message} queued={queued} />
      </div>
    </article>
  );
}

/** The name of who wrote it, unless that is the user. */
function otherAuthor(thread: Thread, { authorId }: Message): string | null {
  if (!authorId || authorId === user.value?.id) return null;
  if (authorId === "run") return t("run.background");
  const members = findProject(thread.conversation.value?.projectId)?.members;
  return members?.find(({ id }) => id === authorId)?.username ?? t("thread.formerMember");
}

export function OutgoingQuestion({ message }: { message: Outgoing }) {
  return (
    <div class="question outgoing">
      <Bubble text={message.masked ?? message.content} />
      {message.files.map(({ name }) => (
        <p class="note">
          <Spinner />
          {t("thread.uploading", { name })}
        </p>
      ))}
    </div>
  );
}

function Bubble({ text }: { text: string }) {
  const [unfolded, setUnfolded] = useState(false);
  const isLong = text.length > FOLD_AFTER;
  if (!text.trim()) return null;
  return (
    <>
      <p class="bubble" dir="auto">
        {isLong && !unfolded ? `${text.slice(0, FOLD_AFTER)}…` : text}
      </p>
      {isLong && (
        <Button variant="ghost" aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
          {t(unfolded ? "thread.showLess" : "thread.showAll")}
        </Button>
      )}
    </>
  );
}

function AttachmentLink({ attachment: { name, mediaType }, href }: { attachment: Attachment; href: string }) {
  return mediaType.startsWith("image/") ? (
    <a class="thumbnail" href={href} download={name} title={name}>
      <img src={href} alt={name} loading="lazy" />
    </a>
  ) : (
    <a class="chip" href={href} download={name}>
      <FileText />
      <span class="truncate">{name}</span>
    </a>
  );
}
