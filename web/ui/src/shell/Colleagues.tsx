import { api } from "../api/http";
import { useLoaded } from "../components/hooks";
import { Link } from "../components/Link";
import { t } from "../i18n";
import type { ConversationList } from "../state/conversations";
import { colleagues, directory } from "../state/models";
import { navigate, path } from "../state/router";
import { report } from "../state/toasts";
import { sidebarIsOpen } from "./Page";
import { StatusDot } from "./StatusDot";

/** Each leads to the user's home thread with that colleague. */
export function Colleagues({ list }: { list: ConversationList }) {
  const { value, reload } = useLoaded(() => api.get("/home-threads"));

  async function open(agent_id: string) {
    const { conversationId } = await api.post("/agents/{agent_id}/home-thread", { path: { agent_id } });
    navigate(`/conversations/${conversationId}`);
    sidebarIsOpen.value = false;
    await reload();
  }

  return (
    <div class="colleagues">
      {colleagues().map(({ id, name = "", description }) => {
        const home = value?.threads.find(({ agentId }) => agentId === id)?.conversationId;
        const status = list.items.value?.find((one) => one.id === home)?.status;
        return (
          <button
            key={id}
            type="button"
            class="nav-row"
            title={description}
            aria-current={path.value === `/conversations/${home}` && "page"}
            onClick={() => open(id).catch(report)}
          >
            <span class="avatar" aria-hidden>
              {[...name][0]}
            </span>
            <span class="truncate">{name}</span>
            <StatusDot status={status} />
          </button>
        );
      })}
      {directory.value && !colleagues().length && (
        <Link class="nav-row" href="/agents">
          {t("colleagues.none")}
        </Link>
      )}
    </div>
  );
}
