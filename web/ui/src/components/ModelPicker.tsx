import { Check, ChevronDown, Image, type LucideIcon, TriangleAlert } from "lucide-preact";
import { useId, useLayoutEffect, useState } from "preact/hooks";
import type { Model, ModelRef } from "../api/types";
import { t } from "../i18n";
import { number } from "../i18n/format";
import { directory, isModel, modelLabel, providerName } from "../state/models";
import { Button } from "./Button";
import { SearchBox } from "./Form";
import { hasEveryWord } from "./lists";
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
  alternatives?: Alternative[];
  onPick: (model: ModelRef) => void;
}

export function ModelPicker({ label, value, tone, variant, disabled, title, alternatives = [], onPick }: Props) {
  const chosen = alternatives.find(({ selected }) => selected);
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
          alternatives={alternatives}
          onPick={onPick}
          close={close}
        />
      )}
    </Popover>
  );
}

type ListProps = Pick<Props, "label" | "value" | "alternatives" | "onPick"> & { close: () => void };

export function ModelList({ label, value, alternatives = [], onPick, close }: ListProps) {
  const id = useId();
  const all = directory.value?.models ?? [];
  const [query, setQuery] = useState("");
  const offered = query.trim() ? [] : alternatives;
  // Those that can be picked have the places below zero, before the first model's.
  const usable = offered.filter(({ disabled }) => !disabled);
  const first = -usable.length;
  const placeOf = (one: Alternative) => (one.disabled ? undefined : first + usable.indexOf(one));
  const [active, setActive] = useState(() => {
    const at = all.findIndex((model) => isModel(model, value));
    return at >= 0
      ? at
      : first +
          Math.max(
            0,
            usable.findIndex(({ selected }) => selected),
          );
  });
  const found = all.filter(({ providerId, name, id }) =>
    hasEveryWord(`${providerName(providerId)} ${name} ${id}`, query),
  );

  function pick(index: number) {
    const model = found[index];
    if (model) onPick({ providerId: model.providerId, modelId: model.id });
    else if (index < 0) usable.at(index)?.onPick();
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
        {offered.map((one) => (
          <div
            key={one.label}
            id={`${id}-${placeOf(one)}`}
            role="option"
            class={active === placeOf(one) ? "option active" : "option"}
            aria-selected={one.selected}
            aria-disabled={one.disabled}
            onClick={() => one.disabled || pick(first + usable.indexOf(one))}
          >
            {one.icon && <one.icon />}
            <span class="option-text">
              {one.label}
              {one.hint && <span class="hint">{one.hint}</span>}
            </span>
            {one.selected && <Check />}
          </div>
        ))}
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
                    <Abilities model={model} />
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

function Abilities({ model }: { model: Model }) {
  return (
    <span class="model-facts">
      {model.supportsImages && <Image role="img" aria-label={t("model.seesImages")} />}
      {!!model.contextWindow && (
        <span title={t("model.window")}>{number(model.contextWindow, { notation: "compact" })}</span>
      )}
    </span>
  );
}
