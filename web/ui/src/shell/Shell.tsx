import { Compass } from "lucide-preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { socket } from "../api/socket";
import { Empty } from "../components/Empty";
import { Link } from "../components/Link";
import { t } from "../i18n";
import { Actors } from "../pages/actors/Actors";
import { ConversationPage } from "../pages/conversation/ConversationPage";
import { NewConversation } from "../pages/conversation/NewConversation";
import { Providers } from "../pages/providers/Providers";
import { Settings } from "../pages/settings/Settings";
import { ConversationList } from "../state/conversations";
import { loadDirectory } from "../state/models";
import { path } from "../state/router";
import { reloadUser } from "../state/session";
import { Page, sidebarIsOpen } from "./Page";
import { Sidebar } from "./Sidebar";

export function Shell() {
  const [list] = useState(() => new ConversationList());
  useLayoutEffect(() => goLive(list), []);
  useLayoutEffect(() => void (sidebarIsOpen.value = false), [path.value]);

  const skip = (event: MouseEvent) => {
    event.preventDefault();
    document.querySelector("main")?.focus();
  };
  return (
    <div class="shell">
      <a class="skip button" href="#main" onClick={skip}>
        {t("nav.skip")}
      </a>
      <Sidebar list={list} />
      <main id="main" tabindex={-1} inert={sidebarIsOpen.value}>
        <Route />
      </main>
    </div>
  );
}

/** Loads what every page shows, and keeps it current until the returned function is called. */
function goLive(list: ConversationList): () => void {
  const stopListening = socket.listen((item) => {
    list.hear(item);
    if (item.type === "resync" || item.type === "providers") void loadDirectory();
    // If this fails, so does the connection, and that is shown.
    if (item.type === "resync") reloadUser().catch(() => {});
  });
  socket.start();
  // Not left to the first resync: without a websocket, the page can still be read.
  void list.reload();
  void loadDirectory();
  return () => {
    stopListening();
    socket.stop();
  };
}

function Route() {
  const [, section, id] = path.value.split("/");
  if (!section) return <NewConversation />;
  if (section === "conversations" && id) return <ConversationPage key={id} id={id} />;
  if (section === "providers") return <Providers openId={id} />;
  if (section === "actors") return <Actors />;
  if (section === "settings") return <Settings />;
  return (
    <Page title={t("notFound.title")}>
      <Empty icon={Compass} text={t("notFound.text")}>
        <Link class="button" href="/">
          {t("nav.home")}
        </Link>
      </Empty>
    </Page>
  );
}
