import { ArrowLeft, CircleHelp, PanelRight } from "lucide-preact";
import { IconButton } from "../../../components/Button";
import { Popover } from "../../../components/Popover";
import { t } from "../../../i18n";
import { ConversationMenu } from "../../../shell/ConversationMenu";
import { findAgent } from "../../../state/models";
import { navigate } from "../../../state/router";
import { canChat } from "../../../state/session";
import type { Thread } from "../../../state/thread";
import { DesignsMenu } from "../../designs/DesignsMenu";
import { TerminalButton } from "../../terminal/TerminalPanel";
import { PriorityField, VoiceField } from "./choices";
import { ContextGauge } from "./ContextGauge";
import { isNarrow, railIsDocked } from "./layout";
import { ModelField } from "./modelFields";
import { setRailShown } from "./railState";
import { Status } from "./Status";
import { Title } from "./Title";

export function TopBar({ thread }: { thread: Thread }) {
  const conversation = thread.conversation.value;
  if (!conversation) return <h1 class="truncate">{t("common.loading")}</h1>;
  const framed = { thread, conversation };
  const colleague = findAgent(conversation.agentId)?.name;
  return (
    <>
      <Back parentId={conversation.parentId} />
      <Title {...framed} />
      <Status status={conversation.status} />
      {!isNarrow.value && colleague && colleague !== conversation.title && (
        <span class="top-colleague hint truncate">{colleague}</span>
      )}
      {!isNarrow.value && <Help />}
      <div class="top-controls">
        {!isNarrow.value && (
          <fieldset disabled={!canChat.value}>
            <PriorityField {...framed} />
            <VoiceField {...framed} />
            <ModelField {...framed} />
          </fieldset>
        )}
        <ContextGauge {...framed} />
        <TerminalButton {...framed} />
        <DesignsMenu {...framed} />
        <IconButton
          icon={PanelRight}
          label={t("frame.rail")}
          aria-expanded={railIsDocked.value}
          onClick={() => setRailShown(!railIsDocked.value)}
        />
        {canChat.value && <ConversationMenu conversation={conversation} />}
      </div>
    </>
  );
}

function Back({ parentId }: { parentId: string | null }) {
  function leave() {
    if (parentId) navigate(`/conversations/${parentId}`);
    else if (history.state?.isWithin) history.back();
    else navigate("/");
  }
  const label = t(parentId ? "frame.toParent" : "frame.back");
  return <IconButton class="back" icon={ArrowLeft} label={label} onClick={leave} />;
}

function Help() {
  return (
    <Popover trigger={(opens) => <IconButton class="small" icon={CircleHelp} label={t("frame.help")} {...opens} />}>
      {() => (
        <div class="page-help">
          <p>{t("frame.helpFields")}</p>
          <p>{t("frame.helpContext")}</p>
          <p>{t("frame.helpRail")}</p>
        </div>
      )}
    </Popover>
  );
}
