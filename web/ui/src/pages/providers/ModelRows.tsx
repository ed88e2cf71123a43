import { Boxes, Star } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import { Problem } from "../../api/problem";
import type { Model, ProviderDetail } from "../../api/types";
import { Badge } from "../../components/Badge";
import { IconButton } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { Empty } from "../../components/Empty";
import { SearchBox, Switch } from "../../components/Form";
import { ModelFacts } from "../../components/ModelPicker";
import { t } from "../../i18n";
import { directory, isModel, loadDirectory } from "../../state/models";

const SEARCH_FROM = 8;

export function ModelRows({ provider }: { provider: ProviderDetail }) {
  const [query, setQuery] = useState("");
  const [problem, setProblem] = useState<Problem | null>(null);
  if (!provider.models.length) {
    return (
      <div class="card">
        <Empty icon={Boxes} text={t(provider.active ? "provider.refreshFirst" : "provider.connectFirst")} />
      </div>
    );
  }

  function apply(change: Promise<unknown>) {
    setProblem(null);
    change.then(loadDirectory, (error) => setProblem(Problem.from(error)));
  }
  const makeDefault = ({ providerId, id }: Model) =>
    apply(api.put("/model/defaults", { body: { providerId, modelId: id } }));
  const setEnabled = ({ providerId, id }: Model, enabled: boolean) =>
    apply(
      api.patch("/model/providers/{provider_id}/models/{model_id}", {
        path: { provider_id: providerId, model_id: id },
        body: { enabled },
      }),
    );

  const found = provider.models.filter(({ id, name }) => `${id} ${name}`.toLowerCase().includes(query));
  return (
    <>
      {provider.models.length >= SEARCH_FROM && (
        <SearchBox label={t("picker.search")} onQuery={(text) => setQuery(text.trim().toLowerCase())} />
      )}
      <ProblemNote problem={problem} />
      {!found.length && <p class="hint">{t("picker.noMatch")}</p>}
      <ul class="card rows" aria-label={t("provider.models")}>
        {found.map((model) => (
          <li key={model.id} class="row compact">
            <div class="truncate" title={model.id}>
              {model.name}
            </div>
            {model.missing && (
              <Badge tone="warning" title={t("model.missingHint")}>
                {t("model.missing")}
              </Badge>
            )}
            <ModelFacts model={model} />
            {isModel(model, directory.value?.defaultModel) ? (
              <Badge tone="accent">{t("model.default")}</Badge>
            ) : (
              provider.active &&
              model.enabled && (
                <IconButton
                  icon={Star}
                  label={t("model.makeDefault", { name: model.name })}
                  onClick={() => makeDefault(model)}
                />
              )
            )}
            <Switch label={model.name} checked={model.enabled} onChange={(enabled) => setEnabled(model, enabled)} />
          </li>
        ))}
      </ul>
    </>
  );
}
