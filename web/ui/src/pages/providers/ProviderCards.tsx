import { Cpu, Plus } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { api } from "../../api/http";
import type { Provider } from "../../api/types";
import { Button } from "../../components/Button";
import { Switch } from "../../components/Form";
import { Link } from "../../components/Link";
import { ModelPicker } from "../../components/ModelPicker";
import { TitledRow } from "../../components/Rows";
import { t } from "../../i18n";
import { Section } from "../../shell/Page";
import { directory, EMBEDDED, findTier, loadDirectory, providerName } from "../../state/models";
import { navigate } from "../../state/router";
import { isAdmin } from "../../state/session";
import { report } from "../../state/toasts";
import { canStart, installCommand, type Standing, standingOf, useStanding } from "../clis/standing";
import { AddEndpoint } from "./AddEndpoint";
import { ProviderPanel } from "./ProviderPanel";
import { ProviderStatus } from "./ProviderStatus";

// Switching one of these off leaves its card where it is.
const isSetUp = ({ id, enabled, custom, hasApiKey, baseUrl, defaultBaseUrl }: Provider) =>
  enabled || custom || hasApiKey || baseUrl !== defaultBaseUrl || id === EMBEDDED;

export function ProviderCards({ openId }: { openId?: string }) {
  const all = directory.value?.providers ?? [];
  const clis = all.filter(({ kind }) => kind === "cli");
  const providers = all.filter(({ kind }) => kind !== "cli");
  const [isAdding, setAdding] = useState(false);
  const [newId, setNewId] = useState<string | null>(null);
  // A key that a turn found refused is not announced.
  useEffect(() => void loadDirectory(), []);

  function open({ id, active }: Provider) {
    setNewId(active ? id : null);
    navigate(`/providers/${id}`);
  }

  function close() {
    setNewId(null);
    navigate("/providers");
  }

  async function setEnabled(provider: Provider, enabled: boolean) {
    const changed = await api.patch("/model/providers/{provider_id}", {
      path: { provider_id: provider.id },
      body: { enabled },
    });
    await loadDirectory();
    if (!enabled) return;
    const isReady =
      changed.kind === "cli" ? canStart(await standingOf(changed.id)) : changed.active && changed.modelCount;
    if (!isReady) open(changed);
  }

  const cards = (shown: Provider[], extra = "") => (
    <ul class={`cards ${extra}`}>
      {shown.map((provider) => (
        <Card key={provider.id} provider={provider} onSwitch={(on) => setEnabled(provider, on).catch(report)} />
      ))}
    </ul>
  );
  const others = providers.filter((provider) => !isSetUp(provider));
  return (
    <>
      <DefaultModel />
      <Section
        title={t("providers.yours")}
        actions={
          isAdmin.value && (
            <Button icon={Plus} onClick={() => setAdding(true)}>
              {t("endpoint.add")}
            </Button>
          )
        }
      >
        {cards(providers.filter(isSetUp))}
      </Section>
      <Section title={t("cli.title")} hint={t("cli.hint")}>
        {cards(clis, "clis")}
      </Section>
      {others.length > 0 && (
        <Section title={t("providers.available")} hint={t("providers.availableHint")}>
          {cards(others)}
        </Section>
      )}
      {isAdding && <AddEndpoint onAdded={open} onClose={() => setAdding(false)} />}
      {openId && !isAdding && <ProviderPanel key={openId} id={openId} isNew={openId === newId} onClose={close} />}
    </>
  );
}

function DefaultModel() {
  const isFromTier = !!findTier("standard")?.answering;
  return (
    <div class="card rows">
      <TitledRow
        title={t("providers.default")}
        hint={t(isFromTier ? "providers.defaultFromTier" : "providers.defaultHint")}
      >
        <ModelPicker
          label={t("providers.default")}
          value={directory.value?.defaultModel ?? null}
          disabled={!isAdmin.value || isFromTier}
          onPick={(body) => api.put("/model/defaults", { body }).then(loadDirectory, report)}
        />
      </TitledRow>
    </div>
  );
}

function Card({ provider, onSwitch }: { provider: Provider; onSwitch: (enabled: boolean) => void }) {
  const name = providerName(provider.id);
  const { enabled } = provider;
  const standing = useStanding(provider).value;
  return (
    <li class={provider.active ? "card provider active" : "card provider"}>
      <Link href={`/providers/${provider.id}`}>
        <span class="tile" aria-hidden>
          {provider.id === EMBEDDED ? <Cpu /> : name.slice(0, 2)}
        </span>
        <span>
          <span class="title-line">
            <strong class="truncate">{name}</strong>
            {(enabled || standing?.runtime.error) && <ProviderStatus provider={provider} standing={standing} />}
          </span>
          <Subtitle provider={provider} standing={standing} />
        </span>
      </Link>
      <Switch label={t("provider.use", { name })} checked={enabled} disabled={!isAdmin.value} onChange={onSwitch} />
    </li>
  );
}

function Subtitle({ provider, standing }: { provider: Provider; standing?: Standing | null }) {
  const { enabled, enabledModelCount, modelCount, custom, kind } = provider;
  if (standing?.runtime.error === "not-found") return <code class="hint">{installCommand(standing)}</code>;
  return (
    <span class="hint truncate">
      {enabled && modelCount
        ? t("providers.modelCount", { enabled: enabledModelCount, count: modelCount })
        : t(standing?.runtime.available ? "cli.found" : custom ? "endpoint.own" : `providerKind.${kind}`)}
    </span>
  );
}
