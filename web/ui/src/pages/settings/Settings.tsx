import { Tabs } from "../../components/Tabs";
import { t } from "../../i18n";
import { Column, Page } from "../../shell/Page";
import { canChat, isAdmin } from "../../state/session";
import { Privacy } from "../privacy/Privacy";
import { Roster } from "../racing/Roster";
import { ApiKeys } from "./ApiKeys";
import { Appearance } from "./Appearance";
import { ModelAssignments } from "./ModelAssignments";
import { OwnPassword } from "./OwnPassword";
import { Secrets } from "./Secrets";
import { Users } from "./Users";
import { WebSearch } from "./WebSearch";

const TABS = [
  { href: "/settings", label: "settings.general", View: General },
  { href: "/settings/models", label: "assignments.title", View: Models },
  { href: "/settings/privacy", label: "privacy.title", View: Privacy },
  { href: "/settings/search", label: "secrets.webSearch", View: WebSearch },
  { href: "/settings/secrets", label: "secrets.title", View: Secrets },
] as const;

/** Only an admin has more than the first tab. */
export function Settings({ at }: { at?: string }) {
  const { href, View } = TABS.find(({ href }) => isAdmin.value && href === `/settings/${at}`) ?? TABS[0];
  return (
    <Page title={t("settings.title")}>
      {isAdmin.value && (
        <Tabs label={t("settings.title")} current={href} tabs={TABS.map(({ href, label }) => [href, t(label)])} />
      )}
      <Column key={href}>
        <View />
      </Column>
    </Page>
  );
}

function Models() {
  return (
    <>
      <ModelAssignments />
      <Roster />
    </>
  );
}

function General() {
  return (
    <>
      <Appearance />
      <OwnPassword />
      {canChat.value && <ApiKeys />}
      {isAdmin.value && <Users />}
    </>
  );
}
