import { useState } from "preact/hooks";
import { Problem } from "../../api/problem";
import type { Conversation, EffectiveBinding } from "../../api/types";
import { Callout, ProblemNote } from "../../components/Callout";
import { explainNotice } from "../../i18n/explain";
import { partOnDemand } from "../../shell/onDemand";
import { draftOf } from "../../state/drafts";
import { modelRef } from "../../state/models";
import type { Thread } from "../../state/thread";
import { report } from "../../state/toasts";
import { Composer } from "./Composer";
import { PrivacyRefusal } from "./PrivacyRefusal";

const SkillsInUse = partOnDemand(async () => (await import("./later")).SkillsInUse);
const RaceBanner = partOnDemand(async () => (await import("../racing/Banner")).RaceBanner);

interface Bound {
  conversation: Conversation;
  binding: EffectiveBinding;
}

export function ThreadComposer({ thread }: { thread: Thread }) {
  const draft = draftOf(thread.id);
  const [conversation, binding] = [thread.conversation.value, thread.binding.value];
  const races = conversation?.godMode;
  const isAsking = draft.awaitsConfirmation;
  const [isBlocked, setBlocked] = useState(false);
  const bound = conversation && binding && !races && { conversation, binding };

  const stop = () => thread.stop().catch(report);
  // The refusal of a message says the same, and more.
  const isSaid = binding?.problem && draft.refusal.value?.code === binding.problem;
  return (
    <Composer
      draft={draft}
      target={{ conversationId: thread.id }}
      blocked={races && isBlocked}
      blindModel={!races && binding?.supportsImages === false ? modelRef(binding) : null}
      onSend={(steer) =>
        races && !conversation.raceConfirmed ? (isAsking.value = true) : draft.send(thread.id, steer)
      }
      onStop={thread.isWorking.value ? stop : undefined}
      warning={
        <>
          {!!conversation?.skills.length && <SkillsInUse conversationId={thread.id} ids={conversation.skills} />}
          {races && (
            <RaceBanner
              thread={thread}
              onConfirmed={isAsking.value ? () => void draft.send(thread.id, false) : null}
              onClose={() => (isAsking.value = false)}
              onBlocked={setBlocked}
            />
          )}
          {bound && !isSaid && <BindingWarning {...bound} />}
          {draft.held.value.map((held) => (
            <PrivacyRefusal thread={thread} held={held} />
          ))}
        </>
      }
    />
  );
}

function BindingWarning({ conversation, binding }: Bound) {
  const own = { provider: conversation.providerId, model: conversation.modelId };
  if (binding.problem) return <ProblemNote problem={new Problem(binding.problem, own)} />;
  if (!binding.warning) return null;
  return <Callout tone="warning">{explainNotice({ code: binding.warning, ...own })}</Callout>;
}
