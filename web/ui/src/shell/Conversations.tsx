import { Archive } from "lucide-preact";
import { socket } from "../api/socket";
import type { Conversation } from "../api/types";
import { Button, IconButton } from "../components/Button";
import { ProblemNote } from "../components/Callout";
import { SearchBox } from "../components/Form";
import { useAction } from "../components/hooks";
import { Link } from "../components/Link";
import { useTypedSearch } from "../components/typing";
import { type Key, t } from "../i18n";
import { type ConversationList, titleOf } from "../state/conversations";
import { path } from "../state/router";
import { canChat } from "../state/session";
import { ConversationMenu } from "./ConversationMenu";
import { StatusDot } from "./StatusDot";

export function Conversations({ list }: { list: ConversationList }) {
  const more = useAction();
  const { q, archived } = list.filter.value;
  const items = list.items.value;

  const search = useTypedSearch((q) => list.setFilter({ q }));

  const headingOf = (item?: Conversation) => item && (archived ? "list.archived" : ageOf(item));
  const whyEmpty = q ? "list.noMatch" : archived ? "list.noArchived" : canChat.value ? "list.empty" : "list.emptyGuest";
  return (
    <>
      <div class="list-filter">
        <SearchBox label={t("list.search")} {...search} />
        <IconButton
          icon={Archive}
          label={t("list.showArchived")}
          aria-pressed={archived}
          onClick={() => list.setFilter({ archived: !archived })}
        />
      </div>
      <div class="conversations">
        <ul aria-label={t("list.label")}>
          {items?.map((item, index) => {
            const heading = headingOf(item);
            return (
              <li key={item.id}>
                {heading && heading !== headingOf(items[index - 1]) && <div class="caption">{t(heading)}</div>}
                <Row conversation={item} />
              </li>
            );
          })}
        </ul>
        {items?.length === 0 && <p class="hint">{t(whyEmpty)}</p>}
        {!socket.problem.value && <ProblemNote problem={list.problem.value} />}
        {list.nextCursor.value && (
          <Button variant="ghost" busy={more.busy} onClick={() => more.run(() => list.loadMore())}>
            {t("list.more")}
          </Button>
        )}
      </div>
    </>
  );
}

function Row({ conversation }: { conversation: Conversation }) {
  const { id, status } = conversation;
  const href = `/conversations/${id}`;
  return (
    <div class="conversation-row">
      <Link class="nav-row" href={href} title={conversation.title} aria-current={path.value === href && "page"}>
        <span class="truncate">{titleOf(conversation)}</span>
        <StatusDot status={status} />
      </Link>
      {canChat.value && <ConversationMenu conversation={conversation} />}
    </div>
  );
}

function ageOf({ updatedAt }: Conversation): Key {
  const daysBeforeToday = (new Date().setHours(0, 0, 0, 0) - Date.parse(updatedAt)) / 86_400_000;
  if (daysBeforeToday <= 0) return "list.today";
  return daysBeforeToday <= 1 ? "list.yesterday" : daysBeforeToday <= 7 ? "list.week" : "list.older";
}
