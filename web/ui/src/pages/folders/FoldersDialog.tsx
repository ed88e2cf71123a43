import { FolderOpen } from "lucide-preact";
import type { Folder } from "../../api/types";
import { FormDialog } from "../../components/Dialog";
import { t } from "../../i18n";
import { FolderList, useFolders } from "./FolderList";
import { Granted } from "./Granted";

interface Props {
  stored: Folder[];
  onSave: (folders: Folder[]) => Promise<unknown>;
  onClose: () => void;
}

export function FoldersDialog({ stored, onSave, onClose }: Props) {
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
        {t("folders.hint")} {t("folders.checkedLater")}
      </p>
      <FolderList state={folders} autofocus>
        <OwnWorkspace />
      </FolderList>
      <Granted />
    </FormDialog>
  );
}

export function OwnWorkspace({ path }: { path?: string }) {
  return (
    <div>
      <div class="title-line">
        <FolderOpen />
        <strong>{t("context.workspace")}</strong>
      </div>
      {path && <code class="hint">{path}</code>}
      <p class="hint">{t("folders.workspaceHint")}</p>
    </div>
  );
}
