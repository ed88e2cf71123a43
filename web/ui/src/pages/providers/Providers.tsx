import type { FunctionComponent } from "preact";
import { Callout, ProblemNote } from "../../components/Callout";
import { Loading } from "../../components/Empty";
import { Tabs } from "../../components/Tabs";
import { type Key, t } from "../../i18n";
import { Column, Page } from "../../shell/Page";
import { directory, directoryProblem } from "../../state/models";
import { isAdmin } from "../../state/session";
import { Analysis } from "./Analysis";
import { Budget } from "./Budget";
import { ProviderCards } from "./ProviderCards";
import { RoutingTiers } from "./RoutingTiers";

interface Tab {
  href: string;
  label: Key;
  View: FunctionComponent<{ openId?: string }>;
  forAdmins?: boolean;
}

const CARDS: Tab = { href: "/providers", label: "providers.title", View: ProviderCards };
const TABS: Tab[] = [
  CARDS,
  { href: "/providers/routing", label: "routing.title", View: RoutingTiers },
  { href: "/providers/budget", label: "budget.title", View: Budget, forAdmins: true },
  { href: "/providers/analysis", label: "analysis.title", View: Analysis, forAdmins: true },
];

/** `at` names a tab, or else the provider whose panel is open. */
export function Providers({ at }: { at?: string }) {
  const { href, View } = TABS.find(({ href }) => href === `/providers/${at}`) ?? CARDS;
  const offered = TABS.filter(({ forAdmins }) => isAdmin.value || !forAdmins);
  return (
    <Page title={t("providers.title")}>
      <Tabs label={t("providers.title")} current={href} tabs={offered.map(({ href, label }) => [href, t(label)])} />
      <Column key={href} wide>
        <ProblemNote problem={directoryProblem.value} />
        {!isAdmin.value && <Callout quiet>{t("providers.readOnly")}</Callout>}
        {directory.value ? <View openId={at} /> : !directoryProblem.value && <Loading />}
      </Column>
    </Page>
  );
}
