import { Cpu } from "lucide-preact";
import { api } from "../../api/http";
import type { Provider } from "../../api/types";
import { Callout, ProblemNote } from "../../components/Callout";
import { Loading } from "../../components/Empty";
import { Link } from "../../components/Link";
import { ModelPicker } from "../../components/ModelPicker";
import { t } from "../../i18n";
import { Column, Page, Section } from "../../shell/Page";
import { EMBEDDED, directory, directoryProblem, loadDirectory, providerName } from "../../state/models";
import { navigate } from "../../state/router";
import { isAdmin } from "../../state/session";
import { report } from "../../state/toasts";
import { ProviderPanel } from "./ProviderPanel";
import { ProviderStatus } from "./ProviderStatus";

export function Providers({ openId }: { openId?: string }) {
  const loaded = directory.value;
  return (
    <Page title={t("providers.title")}>
      <Column wide>
        <ProblemNote problem={directoryProblem.value} />
        {!isAdmin.value && <Callout quiet>{t("providers.readOnly")}</Callout>}
        {!loaded && !directoryProblem.value && <Loading />}
        {loaded && (
          <>
            <div class="card rows">
              <div class="row">
                <div>
                  <strong>{t("providers.default")}</strong>
                  <p class="hint">{t("providers.defaultHint")}</p>
                </div>
                <ModelPicker
                  label={t("providers.default")}
                  value={loaded.defaultModel}
                  disabled={!isAdmin.value}
                  onPick={(body) => api.put("/model/defaults", { body }).then(loadDirectory, report)}
                />
              </div>
            </div>
            <Cards title={t("providers.on")} providers={loaded.providers.filter(({ enabled }) => enabled)} />
            <Cards
              title={t("providers.available")}
              hint={t("providers.availableHint")}
              providers={loaded.providers.filter(({ enabled }) => !enabled)}
            />
          </>
        )}
      </Column>
      {openId && <ProviderPanel key={openId} id={openId} onClose={() => navigate("/providers")} />}
    </Page>
  );
}

function Cards({ title, hint, providers }: { title: string; hint?: string; providers: Provider[] }) {
  if (!providers.length) return null;
  return (
    <Section title={title} hint={hint}>
      <ul class="cards">
        {providers.map((provider) => (
          <li key={provider.id}>
            <Card provider={provider} />
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Card({ provider }: { provider: Provider }) {
  const name = providerName(provider.id);
  const { enabled, enabledModelCount, modelCount } = provider;
  return (
    <Link class={provider.active ? "card provider active" : "card provider"} href={`/providers/${provider.id}`}>
      <span class="tile" aria-hidden>
        {provider.id === EMBEDDED ? <Cpu /> : name.slice(0, 2)}
      </span>
      <span>
        <strong class="truncate">{name}</strong>
        <span class="hint truncate">
          {enabled && modelCount
            ? t("providers.modelCount", { enabled: enabledModelCount, count: modelCount })
            : t(`providerKind.${provider.kind}`)}
        </span>
      </span>
      {enabled && <ProviderStatus provider={provider} />}
    </Link>
  );
}
