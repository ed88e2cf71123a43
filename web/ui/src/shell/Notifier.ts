// Tells of a run that has ended or waits for its user, while no tab of EYAS is being looked at.
import { effect } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { socket } from "../api/socket";
import type { Conversation } from "../api/types";
import { type Key, t } from "../i18n";
import { type ConversationList, titleOf } from "../state/conversations";
import { navigate } from "../state/router";
import { user } from "../state/session";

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
      const { id, status } = conversation;
      const before = statuses.get(id);
      statuses.set(id, status);
      const hasChanged = status === "idle" ? before === "working" : before && before !== status;
      if (isSpeaker && hasChanged && isNews(conversation)) void tell(conversation, NEWS[status]);
    }
    // The list knows of runs that began before this page, and of those that ended while it had no connection.
    const stopReading = effect(() => list.items.value?.forEach(note));
    const stopListening = socket.listen((item) => {
      if (item.type === "conversation") note(item.conversation);
      if (item.type === "question" && isSpeaker) void tell(item.conversation, "notify.waiting");
    });
    return () => {
      stopReading();
      stopListening();
      running.abort();
    };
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

/** A run's parts end by the dozen, so only one that waits is news. */
function isNews({ parentId, status, userId, assignees }: Conversation): boolean {
  return [userId, ...assignees].includes(user.peek()?.id ?? "") && !(parentId && status === "idle");
}

async function tell(conversation: Conversation, news: Key | undefined): Promise<void> {
  if (!news) return;
  const { id, parentId } = conversation;
  const { held = [] } = await navigator.locks.query();
  if (held.some(({ name }) => name === LOOKED_AT) || Notification.permission !== "granted") return;
  // A part's notification takes the place of its run's last.
  const options = { body: t(news), tag: parentId ?? id, renotify: !parentId };
  const notification = new Notification(titleOf(conversation), options);
  notification.onclick = () => {
    focus();
    navigate(`/conversations/${id}`);
    notification.close();
  };
}
