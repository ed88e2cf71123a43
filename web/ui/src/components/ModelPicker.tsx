import { Check, ChevronDown, Image, TriangleAlert } from "lucide-preact";
import { useId, useLayoutEffect, useState } from "preact/hooks";
import type { Model, ModelRef } from "../api/types";
import { t } from "../i18n";
import { number } from "../i18n/format";
import { directory, isModel, modelLabel, providerName } from "../state/models";
import { Button } from "./Button";
import { SearchBox } from "./Form";
import { Popover } from "./Popover";

interface Props {
  label: string;
  value: ModelRef | null;
  /** Something is wrong with the model that is shown. */
  tone?: "warning" | "danger";
  variant?: "ghost";
  disabled?: boolean;
  onPick: (model: ModelRef) => void;
}

export function ModelPicker({ label, value, tone, variant, disabled, onPick }: Props) {
  const shown = value ? modelLabel(value) : t("picker.none");
  return (
    <Popover
      trigger={(opens) => (
        <Button
          class={`picker ${tone ? `is-${tone}` : ""}`}
          variant={variant}
          icon={tone && TriangleAlert}
          aria-label={`${label}: ${shown}`}
          aria-haspopup="listbox"
          disabled={disabled}
          {...opens}
        >
          <span class="truncate">{shown}</span>
          <ChevronDown />
        </Button>
      )}
    >
      {(close) => (
        <ModelList
          label={label}
          value={value}
          onPick={(model) => {
            close();
            onPick(model);
          }}
        />
      )}
    </Popover>
  );
}

function ModelList({ label, value, onPick }: Pick<Props, "label" | "value" | "onPick">) {
  const id = useId();
  const all = directory.value?.models ?? [];
  const [query, setQuery] = useState("");
  const [active, setActive] = useState(() =>
    Math.max(
      0,
      all.findIndex((model) => isModel(model, value)),
    ),
  );
  const words = query.toLowerCase().split(/\s+/);
  const found = all.filter((model) => {
    const text = `${providerName(model.providerId)} ${model.name} ${model.id}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const pick = (model?: Model) => model && onPick({ providerId: model.providerId, modelId: model.id });

  useLayoutEffect(() => {
    document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [active, query]);

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setActive((active + step + found.length) % (found.length || 1));
    else if (event.key === "Enter") pick(found[active]);
    else return;
    event.preventDefault();
  }

  return (
    <div class="model-list">
      <SearchBox
        label={t("picker.search")}
        role="combobox"
        aria-expanded
        aria-controls={id}
        aria-activedescendant={found[active] && `${id}-${active}`}
        onKeyDown={onKeyDown}
        onQuery={(text) => {
          setQuery(text);
          setActive(0);
        }}
      />
      <div id={id} role="listbox" aria-label={label} tabindex={-1}>
        {[...new Set(found.map((model) => model.providerId))].map((providerId) => (
          <div key={providerId} role="group" aria-label={providerName(providerId)}>
            <div class="caption" aria-hidden>
              {providerName(providerId)}
            </div>
            {found.map(
              (model, index) =>
                model.providerId === providerId && (
                  <div
                    key={model.id}
                    id={`${id}-${index}`}
                    role="option"
                    class={index === active ? "option active" : "option"}
                    aria-selected={isModel(model, value)}
                    onClick={() => pick(model)}
                  >
                    <span class="truncate">{model.name}</span>
                    <ModelFacts model={model} />
                    {isModel(model, value) && <Check />}
                  </div>
                ),
            )}
          </div>
        ))}
      </div>
      {!found.length && <p class="hint">{t(all.length ? "picker.noMatch" : "error.no_model_configured")}</p>}
    </div>
  );
}

export function ModelFacts({ model }: { model: Model }) {
  return (
    <span class="model-facts">
      {model.supportsImages && <Image role="img" aria-label={t("model.seesImages")} />}
      {!!model.contextWindow && (
        <span title={t("model.window")}>{number(model.contextWindow, { notation: "compact" })}</span>
      )}
    </span>
  );
}
