import { RefreshCw, Trash } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { api } from "../../api/http";
import type { Provider, Schema } from "../../api/types";
import { Button } from "../../components/Button";
import { Callout, ProblemNote } from "../../components/Callout";
import { Dialog, FormDialog } from "../../components/Dialog";
import { Loading } from "../../components/Empty";
import { Switch } from "../../components/Form";
import { useAction, useChanges, useLoaded } from "../../components/hooks";
import { TitledRow } from "../../components/Rows";
import { t } from "../../i18n";
import { Section } from "../../shell/Page";
import { directory, EMBEDDED, loadDirectory, providerName } from "../../state/models";
import { isAdmin } from "../../state/session";
import { CliBlocks } from "../clis/CliBlocks";
import { canStart, standingOf, useStanding } from "../clis/standing";
import { ConnectionForm } from "./ConnectionForm";
import { ModelRows } from "./ModelRows";
import { ProviderStatus } from "./ProviderStatus";

interface Props {
  id: string;
  /** It was only just added or switched on, so its models are asked for at once. */
  isNew: boolean;
  onClose: () => void;
}

export function ProviderPanel({ id, isNew, onClose }: Props) {
  const path = { provider_id: id };
  const loaded = useLoaded(() => api.get("/model/providers/{provider_id}", { path }), [directory.value]);
  const refreshing = useAction();
  const [found, setFound] = useState<number | null>(null);
  const [isRemoving, setRemoving] = useState(false);
  const switching = useChanges();
  const provider = loaded.value;
  const { value: standing, problem: standingProblem } = useStanding(provider);
  const isCli = provider?.kind === "cli";

  const refresh = () =>
    refreshing.run(async () => {
      setFound(null);
      // A refusal of the key changes the provider's status too.
      const { models, missing } = await api
        .post("/model/providers/{provider_id}/models/refresh", { path })
        .finally(loadDirectory);
      setFound(models.length - missing.length);
    });

  // What keeps a CLI from starting is said by its own blocks, and better.
  async function refreshUnasked({ kind }: Provider) {
    if (kind !== "cli" || (await standingOf(id).then(canStart, () => false))) await refresh();
  }

  useEffect(() => void (isNew && provider && refreshUnasked(provider)), [!provider]);

  async function change(body: Schema["ProviderPatch"]) {
    const changed = await api.patch("/model/providers/{provider_id}", { path, body });
    await Promise.all([loaded.reload(), loadDirectory()]);
    const reachesAnew = body.enabled || body.apiKey || body.baseUrl !== undefined;
    if (changed.active && reachesAnew && id !== EMBEDDED) void refreshUnasked(changed);
  }

  async function remove() {
    await api.delete("/model/providers/{provider_id}", { path });
    onClose();
    await loadDirectory();
  }

  const isLoading = provider ? isCli && !standing && !standingProblem : !loaded.problem;
  return (
    <Dialog title={providerName(id)} drawer onClose={onClose}>
      <ProblemNote problem={loaded.problem ?? standingProblem ?? switching.problem} />
      {isLoading && <Loading />}
      {provider && !isLoading && (
        <div class="panel">
          <div class="card rows">
            <TitledRow
              title={t("provider.enabled")}
              hint={t(id === EMBEDDED ? "setup.embeddedText" : "provider.enabledHint")}
            >
              <ProviderStatus provider={provider} standing={standing} />
              <Switch
                label={t("provider.enabled")}
                checked={provider.enabled}
                disabled={!isAdmin.value}
                onChange={(enabled) => switching.apply(change({ enabled }))}
              />
            </TitledRow>
          </div>
          {standing && <CliBlocks provider={provider} standing={standing} />}
          <Section
            title={t(isCli ? "cli.gateway" : "provider.connection")}
            hint={isCli ? t("cli.gatewayHint") : undefined}
          >
            <fieldset disabled={!isAdmin.value}>
              <ConnectionForm provider={provider} onChange={change} />
            </fieldset>
          </Section>
          <Section
            title={t("provider.models")}
            actions={
              id !== EMBEDDED &&
              isAdmin.value && (
                <Button
                  icon={RefreshCw}
                  busy={refreshing.busy}
                  disabled={!provider.enabled || (!!standing && !canStart(standing))}
                  onClick={refresh}
                >
                  {t("provider.refresh")}
                </Button>
              )
            }
          >
            <ProblemNote problem={refreshing.problem}>{t("provider.listUnchanged")}</ProblemNote>
            {found !== null && <Callout tone="success">{t("provider.found", { count: found })}</Callout>}
            {isCli && !provider.modelsListed && <p class="hint">{t("cli.notListed")}</p>}
            <ModelRows provider={provider} />
          </Section>
          {provider.custom && isAdmin.value && (
            <div class="card rows">
              <TitledRow title={t("endpoint.own")} hint={t(`protocol.${provider.protocol}`)}>
                <Button class="is-danger" icon={Trash} onClick={() => setRemoving(true)}>
                  {t("endpoint.remove")}
                </Button>
              </TitledRow>
            </div>
          )}
        </div>
      )}
      {isRemoving && (
        <FormDialog
          title={t("endpoint.removeNamed", { name: providerName(id) })}
          action={t("common.remove")}
          destructive
          onSubmit={remove}
          onClose={() => setRemoving(false)}
        >
          <p>{t("endpoint.removeText")}</p>
        </FormDialog>
      )}
    </Dialog>
  );
}
