import { MessageSquareOff } from "lucide-preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Problem } from "../../api/problem";
import { socket } from "../../api/socket";
import type { Conversation, EffectiveBinding, ModelRef } from "../../api/types";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { Callout, ProblemNote } from "../../components/Callout";
import { Empty, Loading } from "../../components/Empty";
import { Link } from "../../components/Link";
import { ModelPicker } from "../../components/ModelPicker";
import { t } from "../../i18n";
import { explainNotice } from "../../i18n/explain";
import { ConversationMenu, titleOf } from "../../shell/ConversationMenu";
import { Page } from "../../shell/Page";
import { changeConversation } from "../../state/conversations";
import { draftOf } from "../../state/drafts";
import { modelRef } from "../../state/models";
import { canChat } from "../../state/session";
import { Thread } from "../../state/thread";
import { report } from "../../state/toasts";
import { Composer } from "./Composer";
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

function ThreadComposer({ thread }: { thread: Thread }) {
  const draft = draftOf(thread.id);
  const [conversation, binding] = [thread.conversation.value, thread.binding.value];

  async function pick(model: ModelRef) {
    thread.binding.value = (await changeConversation(thread.id, model)).effectiveBinding;
    draft.refusal.value = null;
  }

  // The refusal of a message says the same, and more.
  const isSaid = binding?.problem && draft.refusal.value?.code === binding.problem;
  return (
    <Composer
      draft={draft}
      seesImages={binding?.supportsImages}
      onSend={() => draft.send(thread.id)}
      onStop={thread.isWorking.value ? () => thread.stop().catch(report) : undefined}
      warning={conversation && binding && !isSaid && <BindingWarning conversation={conversation} binding={binding} />}
      controls={
        binding && (
          <ModelPicker
            label={t("picker.label")}
            variant="ghost"
            value={modelRef(binding)}
            tone={binding.problem ? "danger" : binding.warning ? "warning" : undefined}
            onPick={(model) => pick(model).catch(report)}
          />
        )
      }
    />
  );
}

function BindingWarning({ conversation, binding }: { conversation: Conversation; binding: EffectiveBinding }) {
  const own = { provider: conversation.providerId, model: conversation.modelId };
  if (binding.problem) return <ProblemNote problem={new Problem(binding.problem, own)} />;
  if (!binding.warning) return null;
  return <Callout tone="warning">{explainNotice({ code: binding.warning, ...own })}</Callout>;
}
