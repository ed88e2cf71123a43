import { Compass } from "lucide-preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { socket } from "../api/socket";
import { Empty } from "../components/Empty";
import { Link } from "../components/Link";
import { t } from "../i18n";
import { ConversationPage } from "../pages/conversation/ConversationPage";
import { NewConversation } from "../pages/conversation/NewConversation";
import { ConversationList } from "../state/conversations";
import { directory, loadDirectory } from "../state/models";
import { permissionsRevision } from "../state/permissions";
import { loadProjects, projects } from "../state/projects";
import { path } from "../state/router";
import { reloadUser } from "../state/session";
import { onDemand } from "./onDemand";
import { Page, sidebarIsOpen } from "./Page";
import { Sidebar } from "./Sidebar";

// Long enough that a slow start does not load everything twice.
const RESYNC_PATIENCE = 2_000;

const Actors = onDemand("actors.title", async () => (await import("../pages/later")).Actors);
const Agents = onDemand("agents.title", async () => (await import("../pages/later")).Agents);
const Autonomy = onDemand("autonomy.title", async () => (await import("../pages/later")).Autonomy);
const Mcp = onDemand("mcp.title", async () => (await import("../pages/mcp/Mcp")).Mcp);
const Memory = onDemand("memory.title", async () => (await import("../pages/later")).Memory);
const Projects = onDemand("projects.title", async () => (await import("../pages/later")).Projects);
const Security = onDemand("security.title", async () => (await import("../pages/later")).Security);
const Providers = onDemand("providers.title", async () => (await import("../pages/later")).Providers);
const Settings = onDemand("settings.title", async () => (await import("../pages/later")).Settings);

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
    if (item.type === "resync" || item.type === "permissions") permissionsRevision.value++;
    if (item.type === "resync") void loadProjects();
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
  if (!section) return <NewConversation />;
  if (section === "conversations" && id) return <ConversationPage key={id} id={id} />;
  if (section === "providers") return <Providers at={id} />;
  if (section === "mcp-settings") return <Mcp at={id} />;
  if (section === "agents") return <Agents />;
  if (section === "projects") return <Projects />;
  if (section === "memory") return <Memory />;
  if (section === "autonomy") return <Autonomy />;
  if (section === "security") return <Security />;
  if (section === "actors") return <Actors />;
  if (section === "settings") return <Settings at={id} />;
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
