import { FolderOpen } from "lucide-preact";
import type { Folder } from "../../../api/types";
import { ProblemNote } from "../../../components/Callout";
import { useChanges } from "../../../components/hooks";
import { Link } from "../../../components/Link";
import { type Option, Select } from "../../../components/Select";
import { t } from "../../../i18n";
import { findProject } from "../../../state/projects";
import { canChat } from "../../../state/session";
import { FolderList, useFolders } from "../../folders/FolderList";
import { OwnWorkspace } from "../../folders/FoldersDialog";
import { Granted } from "../../folders/Granted";
import { placeOf } from "../ContextBar";
import { type Framed, change, save } from "./change";
import { showTab } from "./railState";

/** Chooses which folder is the primary one. */
export function FolderField({ thread }: Framed) {
  const folders = thread.folders.value;
  const options = folders.map(({ name, path }): Option => [path, name || path, { hint: path }]);

  function choose(path: string | null) {
    const primary = folders.find((folder) => folder.path === path);
    if (!primary) return showTab("folders");
    change(thread, { workingDirectories: [primary, ...folders.filter((folder) => folder !== primary)] });
  }

  return (
    <Select
      label={t("context.folders")}
      variant="ghost"
      icon={FolderOpen}
      value={folders[0]?.path ?? null}
      shown={placeOf(folders)}
      spoken={placeOf(folders)}
      options={[
        ...(options.length ? options : [[null, t("context.workspace")] as Option]),
        ["", t("frame.editFolders")],
      ]}
      hint={t(options.length ? "frame.primaryHint" : "folders.workspaceHint")}
      onChange={choose}
    />
  );
}

/** Every edit is saved at once. A path that is refused goes back into its field. */
export function FoldersTab({ thread, conversation }: Framed) {
  const listed = thread.folders.value;
  const { typed, setTyped } = useFolders([]);
  const { problem, apply } = useChanges();
  const project = findProject(conversation.projectId);

  function setListed(edited: Folder[]) {
    const saving = save(thread, () => ({ workingDirectories: carriedOver(listed, edited, thread.folders.value) }));
    saving.catch(() => setTyped(typed));
    apply(saving);
  }

  return (
    <fieldset class="rail-stack" disabled={!canChat.value}>
      <p class="hint">{t("folders.hint")}</p>
      <FolderList
        state={{ listed, setListed, typed, setTyped, result: typed.path.trim() ? [...listed, typed] : listed }}
      >
        <OwnWorkspace path={thread.workspace.value} />
      </FolderList>
      <ProblemNote problem={problem} />
      <Granted />
      {project && !listed.length && !project.workingDirectories.length && (
        <p class="hint">
          {t("frame.noProjectFolders")} <Link href="/projects">{t("frame.toProjects")}</Link>
        </p>
      )}
    </fieldset>
  );
}

/** An edit of what was `shown`, made to what is stored `now`: an earlier edit may have been saved since. */
function carriedOver(shown: Folder[], edited: Folder[], now: Folder[]): Folder[] {
  const isIn = (folders: Folder[], { path }: Folder) => folders.some((one) => one.path === path);
  const addedSince = now.filter((one) => !isIn(shown, one));
  const stillThere = edited.filter((one) => isIn(shown, one) && isIn(now, one));
  return [...stillThere, ...addedSince, ...edited.filter((one) => !isIn(shown, one))];
}
