import { MessageSquareOff } from "lucide-preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { socket } from "../../api/socket";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { Callout, ProblemNote } from "../../components/Callout";
import { Empty, Loading } from "../../components/Empty";
import { Link } from "../../components/Link";
import { t } from "../../i18n";
import { ConversationMenu, titleOf } from "../../shell/ConversationMenu";
import { Page } from "../../shell/Page";
import { canChat } from "../../state/session";
import { Thread } from "../../state/thread";
import { ThreadComposer } from "./ThreadComposer";
import { Transcript } from "./Transcript";

export function ConversationPage({ id }: { id: string }) {
  const [thread] = useState(() => new Thread(id));
  useLayoutEffect(() => thread.open(), []);
  const [conversation, problem] = [thread.conversation.value, thread.problem.value];

  if (problem?.code === "conversation_not_found") {
    return (
      <Page title={t("notFound.title")}>
        <Empty icon={MessageSquareOff} text={t("error.conversation_not_found")}>
          <Link class="button" href="/">
            {t("nav.home")}
          </Link>
        </Empty>
      </Page>
    );
  }

  const actions = conversation && (
    <>
      {conversation.status === "archived" && <Badge>{t("list.archived")}</Badge>}
      {canChat.value && <ConversationMenu conversation={conversation} />}
    </>
  );
  return (
    <Page title={conversation ? titleOf(conversation) : t("common.loading")} actions={actions}>
      {problem && !socket.problem.value && (
        <div class="banner">
          <ProblemNote
            problem={problem}
            action={<Button onClick={() => thread.reload()}>{t("common.retry")}</Button>}
          />
        </div>
      )}
      {conversation ? <Transcript thread={thread} /> : <Loading />}
      <div class="dock">
        {canChat.value ? <ThreadComposer thread={thread} /> : <Callout quiet>{t("conversation.readOnly")}</Callout>}
      </div>
    </Page>
  );
}
