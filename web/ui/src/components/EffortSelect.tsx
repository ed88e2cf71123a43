import { ChevronDown, Gauge } from "lucide-preact";
import { api } from "../api/http";
import type { EffortOptions, Level, ModelRef } from "../api/types";
import { t } from "../i18n";
import { levelName } from "../i18n/explain";
import { Button } from "./Button";
import { moveFocus } from "./Menu";
import { MenuOption } from "./MenuOption";
import { Popover } from "./Popover";

/** With no model, the levels that any tier of Auto routing offers. */
export function effortOptionsOf(model: ModelRef | null): Promise<EffortOptions> {
  return api.get("/model/effort-options", { query: model ?? {} });
}

/** What a level runs as, where null is Auto. Without a fixed model, it stays as it is. */
export function fitted(level: Level | null, { runsAs }: EffortOptions): Level | null {
  return level && level in runsAs ? (runsAs[level] ?? null) : level;
}

interface Props {
  label: string;
  options: EffortOptions;
  /** Null is Auto. */
  value: Level | null;
  /** What Auto stands for, where the options do not say it. */
  autoMeans?: string;
  variant?: "ghost";
  disabled?: boolean;
  onChange: (level: Level | null) => void;
}

export function EffortSelect({ label, options, value, autoMeans, variant, disabled, onChange }: Props) {
  const name = (level: Level | null) => (level ? levelName(level, options.isSwitch) : t("level.auto"));
  const runsAs = fitted(value, options);
  const lacking = value !== runsAs ? value : null;
  const shown = lacking ? `${levelName(lacking)} → ${name(runsAs)}` : name(value);
  const auto = `${t("level.auto")} · ${autoMeans ?? fallbackOf(options)}`;
  const hint = [lacking && t("effort.notOffered", { level: levelName(lacking) }), hintFor(options)].join(" ").trim();
  const choices: [Level | null, string][] = [
    [null, auto],
    ...options.levels.map((level): [Level, string] => [level, name(level)]),
  ];

  return (
    <Popover
      trigger={(opens) => (
        <Button
          class="picker effort"
          variant={variant}
          icon={variant && Gauge}
          aria-label={`${label}: ${shown}`}
          title={`${label}: ${value ? shown : auto}`}
          aria-haspopup="menu"
          disabled={disabled}
          {...opens}
        >
          {/* With no caption beside it, "Auto" would not say of what. */}
          <span class="truncate">{variant && !value ? label : shown}</span>
          <ChevronDown />
        </Button>
      )}
    >
      {(close) => (
        <div class="select-menu">
          <p class="caption" aria-hidden>
            {t("effort.heading")}
          </p>
          <div class="menu" role="menu" aria-label={label} onKeyDown={moveFocus}>
            {choices.map(([level, text]) => (
              <MenuOption
                key={level}
                text={text}
                checked={level === runsAs}
                onClick={() => {
                  close();
                  if (level !== value) onChange(level);
                }}
              />
            ))}
          </div>
          <p class="hint">{hint}</p>
        </div>
      )}
    </Popover>
  );
}

const isRouted = ({ runsAs }: EffortOptions) => !Object.keys(runsAs).length;

function fallbackOf(options: EffortOptions): string {
  const { inherited, modelDefault, isSwitch } = options;
  if (inherited) return `${levelName(inherited.level, isSwitch)} (${t(`effortSource.${inherited.source}`)})`;
  if (isRouted(options)) return t("effort.tierDefault");
  return t("effort.modelDefault") + (modelDefault ? ` (${levelName(modelDefault, isSwitch)})` : "");
}

function hintFor(options: EffortOptions): string {
  if (!options.known) return t(isRouted(options) ? "effort.hintRoutedUnknown" : "effort.hintUnknown");
  if (!options.levels.length) return t("effort.hintNoControl");
  return t(isRouted(options) ? "effort.hintRouted" : "effort.hint");
}
