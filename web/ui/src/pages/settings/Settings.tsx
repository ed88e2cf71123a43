import { t } from "../../i18n";
import { Column, Page } from "../../shell/Page";
import { canChat, isAdmin } from "../../state/session";
import { ApiKeys } from "./ApiKeys";
import { Appearance } from "./Appearance";
import { OwnPassword } from "./OwnPassword";
import { Users } from "./Users";

export function Settings() {
  return (
    <Page title={t("settings.title")}>
      <Column>
        <Appearance />
        <OwnPassword />
        {canChat.value && <ApiKeys />}
        {isAdmin.value && <Users />}
      </Column>
    </Page>
  );
}
