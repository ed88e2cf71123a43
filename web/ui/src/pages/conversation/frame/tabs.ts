import type { FunctionComponent } from "preact";
import type { Key } from "../../../i18n";
import { partOnDemand } from "../../../shell/onDemand";
import { SourcesTab } from "../../sources/SourcesTab";
import { ActivitiesTab } from "./Activities";
import type { Framed } from "./change";
import { FilesTab } from "./Files";
import { FoldersTab } from "./Folders";
import { HistoryTab } from "./History";

const GodTab = partOnDemand(async () => (await import("../../racing/GodTab")).GodTab);

interface Tab {
  id: string;
  label: Key;
  Panel: FunctionComponent<Framed>;
  /** For one that not every conversation has. */
  when?: (framed: Framed) => boolean;
}

/** The rail's tabs, in order. */
export const TABS: Tab[] = [
  { id: "history", label: "history.title", Panel: HistoryTab },
  { id: "sources", label: "sources.tab", Panel: SourcesTab },
  { id: "folders", label: "context.folders", Panel: FoldersTab },
  { id: "next", label: "activity.title", Panel: ActivitiesTab },
  { id: "files", label: "railFiles.title", Panel: FilesTab },
  {
    id: "god",
    label: "god.tab",
    Panel: GodTab,
    when: ({ conversation }) => conversation.godMode || conversation.hasRaced,
  },
];
