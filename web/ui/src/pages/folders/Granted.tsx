import { t } from "../../i18n";
import { isAdmin, user } from "../../state/session";

/** Where a user may pick folders. An admin may anywhere. */
export function Granted() {
  const grants = user.value?.folderGrants ?? [];
  if (isAdmin.value) return null;
  return (
    <p class="hint">{grants.length ? t("folders.granted", { paths: grants.join(", ") }) : t("folders.noneGranted")}</p>
  );
}
