import { api } from "../../api/http";
import { useLoaded } from "../../components/hooks";
import { Link } from "../../components/Link";
import { t } from "../../i18n";
import { dateAndTime } from "../../i18n/format";
import { titleOf } from "../../state/conversations";
import { user } from "../../state/session";
import { useUsernames } from "../../state/usernames";

/** The names of users and of one's own latest conversations. A record can be read without them. */
export function useNames() {
  const users = useUsernames();
  const conversations = useLoaded(() => api.get("/conversations", { query: { limit: 200 } })).value?.conversations;
  return { users, conversations };
}

export type Names = ReturnType<typeof useNames>;

interface Props {
  names: Names;
  of: { userId: string; conversationId: string | null };
  at: string;
}

/** Where and when. Another user's conversation is private, so it goes by that user's name. */
export function Origin({ names, of: { userId, conversationId }, at }: Props) {
  const isOwn = userId === user.value?.id;
  const conversation = names.conversations?.find(({ id }) => id === conversationId);
  return (
    <>
      {!isOwn && `${names.users.get(userId) ?? "…"} · `}
      {!conversationId ? (
        t("origin.everywhere")
      ) : isOwn ? (
        <Link class="plain" href={`/conversations/${conversationId}`}>
          {conversation ? titleOf(conversation) : t("origin.conversation")}
        </Link>
      ) : (
        t("origin.conversation")
      )}
      {" · "}
      <span class="unbroken">{dateAndTime(at)}</span>
    </>
  );
}
