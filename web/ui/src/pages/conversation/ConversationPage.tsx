import { MessageSquareOff } from "lucide-preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { socket } from "../../api/socket";
import { Button } from "../../components/Button";
import { Callout, ProblemNote } from "../../components/Callout";
import { Loading } from "../../components/Empty";
import { t } from "../../i18n";
import { partOnDemand, quietlyOnDemand } from "../../shell/onDemand";
import { NotFound, Page } from "../../shell/Page";
import { titleOf } from "../../state/conversations";
import { fragment } from "../../state/router";
import { canChat } from "../../state/session";
import { Thread } from "../../state/thread";
import { railIsDocked } from "./frame/layout";
import { ThreadComposer } from "./ThreadComposer";
import { Transcript } from "./Transcript";

const frame = () => import("./frame");
// If it cannot be loaded, the field bar alone says so.
const TopBar = quietlyOnDemand(async () => (await frame()).TopBar);
const FieldBar = partOnDemand(async () => (await frame()).FieldBar);
const Rail = quietlyOnDemand(async () => (await frame()).Rail);
const RunLine = quietlyOnDemand(async () => (await frame()).RunLine);
const Found = partOnDemand(
  async () => (await import("../search/Found")).Found,
  (failure) => failure ?? <Loading />,
);

export function ConversationPage({ id }: { id: string }) {
  const [thread] = useState(() => new Thread(id));
  useLayoutEffect(() => thread.open(), []);
  const [conversation, problem] = [thread.conversation.value, thread.problem.value];
  const sought = /^message-(.+)/.exec(fragment.value)?.[1];

  if (problem?.code === "conversation_not_found") {
    return <NotFound icon={MessageSquareOff} text={t("error.conversation_not_found")} />;
  }

  return (
    <Page title={conversation ? titleOf(conversation) : t("common.loading")} bar={<TopBar thread={thread} />}>
      {problem && !socket.problem.value && (
        <div class="banner">
          <ProblemNote
            problem={problem}
            action={<Button onClick={() => thread.reload()}>{t("common.retry")}</Button>}
          />
        </div>
      )}
      <div class="field-bar">
        <FieldBar thread={thread} />
      </div>
      <div class="frame">
        <div class="frame-thread">
          {!conversation ? (
            <Loading />
          ) : sought ? (
            <Found thread={thread} messageId={sought} />
          ) : (
            <Transcript thread={thread} />
          )}
          <div class="dock">
            {conversation?.run && <RunLine conversation={conversation} />}
            {canChat.value ? <ThreadComposer thread={thread} /> : <Callout quiet>{t("conversation.readOnly")}</Callout>}
          </div>
        </div>
        <div class={railIsDocked.value ? "rail-room" : undefined}>
          <Rail thread={thread} />
        </div>
      </div>
    </Page>
  );
}
