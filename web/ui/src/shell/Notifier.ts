// Tells of a run that has ended or waits for its user, while no tab of EYAS is being looked at.
import { effect } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { socket } from "../api/socket";
import type { Conversation } from "../api/types";
import { type Key, t } from "../i18n";
import type { ConversationList } from "../state/conversations";
import { navigate } from "../state/router";
import { user } from "../state/session";
import { titleOf } from "./ConversationMenu";

// Web Locks, which all tabs share and which end with their tab.
const SPEAKER = "eyas.speaker";
const LOOKED_AT = "eyas.looked-at";

const NEWS: Partial<Record<Conversation["status"], Key>> = {
  idle: "notify.ended",
  waiting: "notify.waiting",
  waiting_approval: "notify.approval",
  waiting_plan: "notify.plan",
};

export function Notifier({ list }: { list: ConversationList }) {
  useLayoutEffect(() => {
    const running = new AbortController();
    const { signal } = running;
    let isSpeaker = false;
    hold(SPEAKER, { signal }, () => (isSpeaker = true));
    showWhenLookedAt(signal);

    const statuses = new Map<string, Conversation["status"]>();
    function note(conversation: Conversation) {
      const before = statuses.get(conversation.id);
      statuses.set(conversation.id, conversation.status);
      const hasChanged =
        conversation.status === "idle" ? before === "working" : before && before !== conversation.status;
      if (isSpeaker && hasChanged) void tell(conversation);
    }
    // The list knows of runs that began before this page, and of those that ended while it had no connection.
    signal.addEventListener(
      "abort",
      effect(() => list.items.value?.forEach(note)),
    );
    signal.addEventListener(
      "abort",
      socket.listen((item) => item.type === "conversation" && note(item.conversation)),
    );
    return () => running.abort();
  }, []);
  return null;
}

function hold(name: string, options: LockOptions & { signal: AbortSignal }, onGranted?: () => void): void {
  const released = new Promise((resolve) => options.signal.addEventListener("abort", resolve));
  // It is rejected if the wish ends before the lock is free.
  navigator.locks.request(name, options, () => (onGranted?.(), released)).catch(() => {});
}

function showWhenLookedAt(signal: AbortSignal): void {
  let looking: AbortController | undefined;
  function update() {
    looking?.abort();
    if (document.hidden || !document.hasFocus()) return;
    looking = new AbortController();
    hold(LOOKED_AT, { mode: "shared", signal: AbortSignal.any([signal, looking.signal]) });
  }
  for (const type of ["focus", "blur", "visibilitychange"]) addEventListener(type, update, { signal });
  update();
}

async function tell(conversation: Conversation): Promise<void> {
  const { id, parentId, status, userId, assignees } = conversation;
  const news = NEWS[status];
  const isOwn = [userId, ...assignees].includes(user.peek()?.id ?? "");
  // A run's parts end by the dozen. Only one that waits is news, and it takes the place of the run's last.
  if (!news || !isOwn || (parentId && status === "idle")) return;
  const { held = [] } = await navigator.locks.query();
  if (held.some(({ name }) => name === LOOKED_AT) || Notification.permission !== "granted") return;
  const options = { body: t(news), tag: parentId ?? id, renotify: !parentId };
  const notification = new Notification(titleOf(conversation), options);
  notification.onclick = () => {
    focus();
    navigate(`/conversations/${id}`);
    notification.close();
  };
}
