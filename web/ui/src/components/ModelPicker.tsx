import { Check, ChevronDown, Image, type LucideIcon, TriangleAlert } from "lucide-preact";
import { useId, useLayoutEffect, useState } from "preact/hooks";
import type { Model, ModelRef } from "../api/types";
import { t } from "../i18n";
import { number } from "../i18n/format";
import { directory, isModel, modelLabel, providerName } from "../state/models";
import { Button } from "./Button";
import { SearchBox } from "./Form";
import { Popover } from "./Popover";

/** A choice above the models that is not one of them. */
export interface Alternative {
  label: string;
  hint?: string;
  icon?: LucideIcon;
  selected: boolean;
  disabled?: boolean;
  onPick: () => void;
}

interface Props {
  label: string;
  value: ModelRef | null;
  /** Something is wrong with the model that is shown. */
  tone?: "warning" | "danger";
  variant?: "ghost";
  disabled?: boolean;
  title?: string;
  alternative?: Alternative;
  onPick: (model: ModelRef) => void;
}

export function ModelPicker({ label, value, tone, variant, disabled, title, alternative, onPick }: Props) {
  const chosen = alternative?.selected ? alternative : null;
  const shown = chosen ? chosen.label : value ? modelLabel(value) : t("picker.none");
  return (
    <Popover
      trigger={(opens) => (
        <Button
          class={`picker ${tone ? `is-${tone}` : value || chosen?.icon ? "" : "unset"}`}
          variant={variant}
          icon={tone ? TriangleAlert : chosen?.icon}
          title={title}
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
          value={chosen ? null : value}
          alternative={alternative}
          onPick={onPick}
          close={close}
        />
      )}
    </Popover>
  );
}

type ListProps = Pick<Props, "label" | "value" | "alternative" | "onPick"> & { close: () => void };

// The alternative's place, before the first model's.
const ALTERNATIVE = -1;

function ModelList({ label, value, alternative, onPick, close }: ListProps) {
  const id = useId();
  const all = directory.value?.models ?? [];
  const [query, setQuery] = useState("");
  const offered = query.trim() ? undefined : alternative;
  const first = offered && !offered.disabled ? ALTERNATIVE : 0;
  const [active, setActive] = useState(() =>
    Math.max(
      first,
      all.findIndex((model) => isModel(model, value)),
    ),
  );
  const words = query.toLowerCase().split(/\s+/);
  const found = all.filter((model) => {
    const text = `${providerName(model.providerId)} ${model.name} ${model.id}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });

  function pick(index: number) {
    const model = found[index];
    if (!model && index !== first) return;
    if (model) onPick({ providerId: model.providerId, modelId: model.id });
    else if (index === ALTERNATIVE) offered?.onPick();
    else return;
    close();
  }

  useLayoutEffect(() => {
    document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [active, query]);

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const count = found.length - first || 1;
    if (step) setActive(first + ((active - first + step + count) % count));
    else if (event.key === "Enter") pick(active);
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
        aria-activedescendant={active < found.length ? `${id}-${active}` : undefined}
        onKeyDown={onKeyDown}
        onQuery={(text) => {
          setQuery(text);
          setActive(0);
        }}
      />
      <div id={id} role="listbox" aria-label={label} tabindex={-1}>
        {offered && (
          <div
            id={`${id}-${ALTERNATIVE}`}
            role="option"
            class={active === ALTERNATIVE ? "option active" : "option"}
            aria-selected={offered.selected}
            aria-disabled={offered.disabled}
            onClick={() => pick(ALTERNATIVE)}
          >
            {offered.icon && <offered.icon />}
            <span class="option-text">
              {offered.label}
              {offered.hint && <span class="hint">{offered.hint}</span>}
            </span>
            {offered.selected && <Check />}
          </div>
        )}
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
                    onClick={() => pick(index)}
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

function ModelFacts({ model }: { model: Model }) {
  return (
    <span class="model-facts">
      {model.supportsImages && <Image role="img" aria-label={t("model.seesImages")} />}
      {!!model.contextWindow && (
        <span title={t("model.window")}>{number(model.contextWindow, { notation: "compact" })}</span>
      )}
    </span>
  );
}
