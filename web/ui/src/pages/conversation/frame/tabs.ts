import type { FunctionComponent } from "preact";
import type { Key } from "../../../i18n";
import type { Framed } from "./change";
import { FoldersTab } from "./Folders";

interface Tab {
  id: string;
  label: Key;
  Panel: FunctionComponent<Framed>;
  /** For one that not every conversation has. */
  when?: (framed: Framed) => boolean;
}

/** The rail's tabs, in order. */
export const TABS: Tab[] = [{ id: "folders", label: "context.folders", Panel: FoldersTab }];
