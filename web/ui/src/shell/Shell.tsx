import { Compass } from "lucide-preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { socket } from "../api/socket";
import { t } from "../i18n";
import { ConversationPage } from "../pages/conversation/ConversationPage";
import { NewConversation } from "../pages/conversation/NewConversation";
import { ConversationList } from "../state/conversations";
import { forgetDraft } from "../state/drafts";
import { directory, loadDirectory } from "../state/models";
import { notifies } from "../state/notifying";
import { permissionsRevision } from "../state/permissions";
import { loadProjects, projects } from "../state/projects";
import { fragment, path } from "../state/router";
import { reloadUser } from "../state/session";
import { destinations } from "./destinations";
import { quietlyOnDemand } from "./onDemand";
import { NotFound, sidebarIsOpen } from "./Page";
import { PaletteHost } from "./PaletteButton";
import { Sidebar } from "./Sidebar";

// Long enough that a slow start does not load everything twice.
const RESYNC_PATIENCE = 2_000;

const Notifier = quietlyOnDemand(async () => (await import("./Notifier")).Notifier);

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
      <PaletteHost list={list} />
      {notifies.value && <Notifier list={list} />}
    </div>
  );
}

/** Loads what every page shows, and keeps it current until the returned function is called. */
function goLive(list: ConversationList): () => void {
  const stopListening = socket.listen((item) => {
    list.hear(item);
    if (item.type === "conversationDeleted") forgetDraft(item.conversationId);
    if (item.type === "resync" || item.type === "providers") void loadDirectory();
    if (item.type === "resync" || item.type === "permissions") permissionsRevision.value++;
    if (item.type === "resync" || item.type === "projects") void loadProjects();
    // If this fails, so does the connection, and that is shown.
    if (item.type === "resync") reloadUser().catch(() => {});
  });
  socket.start();
  // The first resync loads these. Without a websocket there is none, and the page can still be read.
  const fallback = setTimeout(() => {
    if (!list.items.value) void list.reload();
    if (!directory.value) void loadDirectory();
    if (!projects.value) void loadProjects();
  }, RESYNC_PATIENCE);
  return () => {
    clearTimeout(fallback);
    stopListening();
    socket.stop();
  };
}

function Route() {
  const [, section, id] = path.value.split("/");
  if (!section) return <NewConversation key={fragment.value} />;
  if (section === "conversations" && id) return <ConversationPage key={id} id={id} />;
  const found = destinations.find((one) => one.section === section);
  if (found) return <found.Page at={id} />;
  return <NotFound icon={Compass} text={t("notFound.text")} />;
}
