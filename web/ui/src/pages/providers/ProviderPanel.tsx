import { RefreshCw } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import { Problem } from "../../api/problem";
import type { Schema } from "../../api/types";
import { Button } from "../../components/Button";
import { Callout, ProblemNote } from "../../components/Callout";
import { Dialog } from "../../components/Dialog";
import { Loading } from "../../components/Empty";
import { Switch } from "../../components/Form";
import { useAction, useLoaded } from "../../components/hooks";
import { t } from "../../i18n";
import { Section } from "../../shell/Page";
import { EMBEDDED, directory, loadDirectory, providerName } from "../../state/models";
import { isAdmin } from "../../state/session";
import { ConnectionForm } from "./ConnectionForm";
import { ModelRows } from "./ModelRows";
import { ProviderStatus } from "./ProviderStatus";

export function ProviderPanel({ id, onClose }: { id: string; onClose: () => void }) {
  const path = { provider_id: id };
  const loaded = useLoaded(() => api.get("/model/providers/{provider_id}", { path }), [directory.value]);
  const refreshing = useAction();
  const [found, setFound] = useState<number | null>(null);
  const [switchProblem, setSwitchProblem] = useState<Problem | null>(null);
  const provider = loaded.value;

  const refresh = () =>
    refreshing.run(async () => {
      setFound(null);
      const { models, missing } = await api.post("/model/providers/{provider_id}/models/refresh", { path });
      await loadDirectory();
      setFound(models.length - missing.length);
    });

  async function change(body: Schema["ProviderPatch"]) {
    const changed = await api.patch("/model/providers/{provider_id}", { path, body });
    await Promise.all([loaded.reload(), loadDirectory()]);
    const reachesAnew = body.enabled || body.apiKey || body.baseUrl !== undefined;
    if (changed.active && reachesAnew && id !== EMBEDDED) void refresh();
  }

  function setEnabled(enabled: boolean) {
    setSwitchProblem(null);
    change({ enabled }).catch((error) => setSwitchProblem(Problem.from(error)));
  }

  return (
    <Dialog title={providerName(id)} drawer onClose={onClose}>
      <ProblemNote problem={loaded.problem ?? switchProblem} />
      {!provider && !loaded.problem && <Loading />}
      {provider && (
        <fieldset class="panel" disabled={!isAdmin.value}>
          <div class="card rows">
            <div class="row">
              <div>
                <strong>{t("provider.enabled")}</strong>
                <p class="hint">{t(id === EMBEDDED ? "setup.embeddedText" : "provider.enabledHint")}</p>
              </div>
              <ProviderStatus provider={provider} />
              <Switch label={t("provider.enabled")} checked={provider.enabled} onChange={setEnabled} />
            </div>
          </div>
          <Section title={t("provider.connection")}>
            <ConnectionForm provider={provider} onChange={change} />
          </Section>
          <Section
            title={t("provider.models")}
            actions={
              id !== EMBEDDED && (
                <Button icon={RefreshCw} busy={refreshing.busy} disabled={!provider.enabled} onClick={refresh}>
                  {t("provider.refresh")}
                </Button>
              )
            }
          >
            <ProblemNote problem={refreshing.problem}>{t("provider.listUnchanged")}</ProblemNote>
            {found !== null && <Callout tone="success">{t("provider.found", { count: found })}</Callout>}
            <ModelRows provider={provider} />
          </Section>
        </fieldset>
      )}
    </Dialog>
  );
}
