import { Problem } from "../../api/problem";
import { SwitchRow } from "../../components/Rows";
import { t } from "../../i18n";
import { notifies } from "../../state/notifying";
import { remember } from "../../state/storage";
import { report } from "../../state/toasts";

/** Has to follow a click or a key, or the browser does not ask. */
export async function setNotifying(wanted: boolean): Promise<void> {
  if (wanted && !(isSecureContext && "Notification" in window)) throw new Problem("notifications_unavailable");
  if (wanted && (await Notification.requestPermission()) !== "granted") throw new Problem("notifications_denied");
  notifies.value = wanted;
  remember("notify", wanted ? "on" : "");
}

export function NotificationsRow() {
  return (
    <SwitchRow
      label={t("notify.label")}
      hint={t("notify.hint")}
      checked={notifies.value && Notification.permission === "granted"}
      onChange={(wanted) => setNotifying(wanted).catch(report)}
    />
  );
}
