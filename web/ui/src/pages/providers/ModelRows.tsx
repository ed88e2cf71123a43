import { Boxes, SlidersHorizontal, Star } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import type { Model, ProviderDetail, Schema } from "../../api/types";
import { Badge } from "../../components/Badge";
import { IconButton } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { EmptyCard } from "../../components/Empty";
import { SearchBox, Switch } from "../../components/Form";
import { useChanges } from "../../components/hooks";
import { hasEveryWord } from "../../components/lists";
import { t } from "../../i18n";
import { directory, findTier, isModel, loadDirectory } from "../../state/models";
import { isAdmin } from "../../state/session";
import { ModelCorrections } from "./ModelCorrections";
import { ModelFacts } from "./ModelFacts";

const SEARCH_FROM = 7;

async function change({ providerId, id }: Model, body: Schema["ModelPatch"]) {
  await api.patch("/model/providers/{provider_id}/models/{model_id}", {
    path: { provider_id: providerId, model_id: id },
    body,
  });
  await loadDirectory();
}

async function makeDefault({ providerId, id }: Model) {
  await api.put("/model/defaults", { body: { providerId, modelId: id } });
  await loadDirectory();
}

export function ModelRows({ provider }: { provider: ProviderDetail }) {
  const [query, setQuery] = useState("");
  const [correcting, setCorrecting] = useState<Model | null>(null);
  const { problem, apply } = useChanges();
  if (!provider.models.length) {
    return <EmptyCard icon={Boxes} text={t(provider.active ? "provider.refreshFirst" : "provider.connectFirst")} />;
  }

  const found = provider.models.filter(({ id, name }) => hasEveryWord(`${id} ${name}`, query));
  // The Standard tier's model would stay the default.
  const canSetDefault = isAdmin.value && provider.active && !findTier("standard")?.answering;
  return (
    <>
      {provider.models.length >= SEARCH_FROM && <SearchBox label={t("picker.search")} onQuery={setQuery} />}
      <ProblemNote problem={problem} />
      {!found.length && <p class="hint">{t("picker.noMatch")}</p>}
      <ul class="card rows" aria-label={t("provider.models")}>
        {found.map((model) => {
          const { id, name, enabled } = model;
          const isDefault = isModel(model, directory.value?.defaultModel);
          return (
            <li key={id} class={enabled ? "model-row" : "model-row off"}>
              <div class="title-line">
                <strong class="truncate" title={id}>
                  {name}
                </strong>
                {isDefault && <Badge tone="accent">{t("model.default")}</Badge>}
                <span class="spacer" />
                {canSetDefault && enabled && !isDefault && (
                  <IconButton
                    class="small"
                    icon={Star}
                    label={t("model.makeDefault", { name })}
                    onClick={() => apply(makeDefault(model))}
                  />
                )}
                {isAdmin.value && (
                  <IconButton
                    class="small"
                    icon={SlidersHorizontal}
                    label={t("model.correct", { name })}
                    onClick={() => setCorrecting(model)}
                  />
                )}
                <Switch
                  label={name}
                  checked={enabled}
                  disabled={!isAdmin.value}
                  onChange={(enabled) => apply(change(model, { enabled }))}
                />
              </div>
              <ModelFacts model={model} />
            </li>
          );
        })}
      </ul>
      {correcting && (
        <ModelCorrections
          model={correcting}
          onSave={(patch) => change(correcting, patch)}
          onClose={() => setCorrecting(null)}
        />
      )}
    </>
  );
}
