// Every page that has an address of its own. A row here gives it its route and its link in the sidebar.
import {
  Blocks,
  BookMarked,
  BookOpen,
  Bot,
  Box,
  CalendarClock,
  ChartColumn,
  FolderSearch,
  Hand,
  Import,
  type LucideIcon,
  Network,
  Plug,
  Settings,
  Shapes,
  Shield,
  SquareKanban,
} from "lucide-preact";
import type { FunctionComponent } from "preact";
import type { Key } from "../i18n";
import { pageOnDemand } from "./onDemand";

/** `work` and `foot` always show. `library` and `admin` fold, and only owners and admins see `admin`. */
export type Group = "work" | "library" | "admin" | "foot";

/** `at` is the address's second part. */
type PageComponent = FunctionComponent<{ at?: string }>;

export interface Destination {
  /** The address's first part. */
  section: string;
  /** With none, the sidebar has no link to it. */
  group: Group | null;
  icon: LucideIcon;
  title: Key;
  Page: PageComponent;
}

function page(
  section: string,
  group: Group | null,
  icon: LucideIcon,
  title: Key,
  load: () => Promise<PageComponent>,
): Destination {
  return { section, group, icon, title, Page: pageOnDemand(title, load) };
}

export const destinations: Destination[] = [
  page("board", "work", SquareKanban, "board.title", async () => (await import("../pages/board/Board")).Board),
  page("projects", "work", Box, "projects.title", async () => (await import("../pages/projects/Projects")).Projects),
  page(
    "routines",
    "work",
    CalendarClock,
    "routines.title",
    async () => (await import("../pages/background/Routines")).Routines,
  ),
  page("autonomy", "work", Hand, "autonomy.title", async () => (await import("../pages/autonomy/Autonomy")).Autonomy),
  page("agents", "library", Bot, "agents.title", async () => (await import("../pages/agents/Agents")).Agents),
  page("skills", "library", BookOpen, "skills.title", async () => (await import("../pages/skills/Skills")).Skills),
  page("memory", "library", BookMarked, "memory.title", async () => (await import("../pages/memory/Memory")).Memory),
  page("design", "library", Shapes, "designs.title", async () => (await import("../pages/designs/Designs")).Designs),
  page(
    "observability",
    "library",
    ChartColumn,
    "observability.title",
    async () => (await import("../pages/observability/Observability")).Observability,
  ),
  page("import", "library", Import, "import.title", async () => (await import("../pages/imports/Import")).Import),
  page(
    "search-sources",
    "admin",
    FolderSearch,
    "sources.title",
    async () => (await import("../pages/sources/SearchSources")).SearchSources,
  ),
  page("mcp-settings", "admin", Plug, "mcp.title", async () => (await import("../pages/mcp/Mcp")).Mcp),
  page(
    "security",
    "admin",
    Shield,
    "security.title",
    async () => (await import("../pages/security/Security")).Security,
  ),
  page("actors", "admin", Network, "actors.title", async () => (await import("../pages/actors/Actors")).Actors),
  page(
    "providers",
    "foot",
    Blocks,
    "providers.title",
    async () => (await import("../pages/providers/Providers")).Providers,
  ),
  page(
    "settings",
    "foot",
    Settings,
    "settings.title",
    async () => (await import("../pages/settings/Settings")).Settings,
  ),
];
