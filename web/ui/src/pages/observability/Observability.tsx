import type { FunctionComponent } from "preact";
import { Tabs } from "../../components/Tabs";
import { type Key, t } from "../../i18n";
import { Column, Page } from "../../shell/Page";
import { Standings } from "../racing/Standings";
import { Delivery } from "./Delivery";
import { Traces } from "./Traces";
import { Usage } from "./Usage";

type Tab = [href: string, label: Key, View: FunctionComponent];

const USAGE: Tab = ["/observability", "usage.title", Usage];
const TABS: Tab[] = [
  USAGE,
  ["/observability/traces", "traces.title", Traces],
  ["/observability/context", "delivery.tab", Delivery],
  ["/observability/god-mode", "god.title", Standings],
];

export function Observability({ at }: { at?: string }) {
  const [current, , View] = TABS.find(([href]) => href === `/observability/${at}`) ?? USAGE;
  return (
    <Page title={t("observability.title")}>
      <Tabs label={t("observability.title")} current={current} tabs={TABS.map(([href, label]) => [href, t(label)])} />
      <Column key={current} wide>
        <View />
      </Column>
    </Page>
  );
}
