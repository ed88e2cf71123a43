import { FolderOpen } from "lucide-preact";
import type { Folder } from "../../api/types";
import { FormDialog } from "../../components/Dialog";
import { t } from "../../i18n";
import { FolderList, useFolders } from "./FolderList";
import { Granted } from "./Granted";

interface Props {
  stored: Folder[];
  /** Its path, which is known only while the conversation works in it. */
  workspace?: string;
  isNew: boolean;
  onSave: (folders: Folder[]) => Promise<unknown>;
  onClose: () => void;
}

export function FoldersDialog({ stored, workspace, isNew, onSave, onClose }: Props) {
  const folders = useFolders(stored);
  return (
    <FormDialog
      title={t("context.folders")}
      action={t("common.save")}
      wide
      onSubmit={() => onSave(folders.result)}
      onClose={onClose}
    >
      <p class="hint">
        {t("folders.hint")} {isNew && t("folders.checkedLater")}
      </p>
      <FolderList state={folders} autofocus>
        <div>
          <div class="title-line">
            <FolderOpen />
            <strong>{t("context.workspace")}</strong>
          </div>
          {workspace && <code class="hint">{workspace}</code>}
          <p class="hint">{t("folders.workspaceHint")}</p>
        </div>
      </FolderList>
      <Granted />
    </FormDialog>
  );
}
