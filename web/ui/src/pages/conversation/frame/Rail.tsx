import type { TargetedKeyboardEvent } from "preact";
import { useId, useLayoutEffect } from "preact/hooks";
import { Dialog } from "../../../components/Dialog";
import { t } from "../../../i18n";
import { fragment } from "../../../state/router";
import type { Thread } from "../../../state/thread";
import { showRace } from "../../racing/chosen";
import { TerminalPanel } from "../../terminal/TerminalPanel";
import type { Framed } from "./change";
import { isNarrow, railIsDocked } from "./layout";
import { drawerIsOpen, railTab, showTab } from "./railState";
import { Runtime } from "./Runtime";
import { TABS } from "./tabs";

/** Beside the thread, or on a narrow window in a drawer. */
export function Rail({ thread }: { thread: Thread }) {
  const close = () => void (drawerIsOpen.value = false);
  useLayoutEffect(() => close, []);
  const race = /^race-(.+)/.exec(fragment.value)?.[1];
  useLayoutEffect(() => void (race && showRace(race)), [race]);
  const conversation = thread.conversation.value;
  if (!conversation) return null;
  const framed = { thread, conversation };
  const content = (
    <aside class="rail" aria-label={t("frame.rail")}>
      <Runtime {...framed} />
      <TerminalPanel {...framed} />
      <RailTabs {...framed} />
    </aside>
  );
  if (railIsDocked.value) return content;
  if (!isNarrow.value || !drawerIsOpen.value) return null;
  return (
    <Dialog drawer title={t("frame.rail")} onClose={close}>
      {content}
    </Dialog>
  );
}

function RailTabs(framed: Framed) {
  const id = useId();
  const tabs = TABS.filter((tab) => tab.when?.(framed) ?? true);
  const current = tabs.find((tab) => tab.id === railTab.value) ?? tabs[0]!;

  function onKeyDown(event: TargetedKeyboardEvent<HTMLElement>) {
    const at = tabs.indexOf(current);
    const next = { ArrowRight: (at + 1) % tabs.length, ArrowLeft: at - 1, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    showTab(tabs.at(next)!.id);
    [...event.currentTarget.querySelectorAll("button")].at(next)?.focus();
  }

  return (
    <>
      <div class="rail-tabs" role="tablist" aria-label={t("frame.rail")} onKeyDown={onKeyDown}>
        {tabs.map((tab) => (
          <button
            key={tab.id}
            id={id + tab.id}
            type="button"
            role="tab"
            aria-selected={tab === current}
            tabindex={tab === current ? 0 : -1}
            onClick={() => showTab(tab.id)}
          >
            {t(tab.label)}
          </button>
        ))}
      </div>
      <div class="rail-panel" role="tabpanel" aria-labelledby={id + current.id} tabindex={0}>
        <current.Panel {...framed} />
      </div>
    </>
  );
}
