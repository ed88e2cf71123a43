import type { Model, Schema } from "../../api/types";
import { Badge } from "../../components/Badge";
import { t } from "../../i18n";
import { levelName } from "../../i18n/explain";
import { day, number } from "../../i18n/format";
import { providerName } from "../../state/models";

const rate = (usd: number) => number(usd, { style: "currency", currency: "USD", maximumFractionDigits: 3 });

/** What is known of a model. What is not known gets no badge. */
export function ModelFacts({ model }: { model: Model }) {
  const { contextWindow, price } = model;
  return (
    <>
      <div class="facts">
        {model.missing && <Badge tone="warning">{t("model.missing")}</Badge>}
        {model.supportsTools && <Badge>{t("model.tools")}</Badge>}
        {model.supportsImages && <Badge title={t("model.seesImages")}>{t("model.vision")}</Badge>}
        {!!contextWindow && (
          <Badge title={`${t("model.window")}: ${number(contextWindow)}`}>
            {t("model.windowBadge", { size: number(contextWindow, { notation: "compact" }) })}
          </Badge>
        )}
        <span class="hint">
          {!price
            ? t("model.noPrice")
            : price.input || price.output
              ? t("model.price", { input: rate(price.input), output: rate(price.output) })
              : t("model.free")}
        </span>
      </div>
      {model.realModelId !== model.id && <p class="hint">{t("model.runs", { model: model.realModelId })}</p>}
      <p class="hint">{model.reasoning ? <Reasoning {...model} /> : t("reasoning.unknown")}</p>
    </>
  );
}

/** The daemon leaves out the fields that have their default. */
function Reasoning({ providerId, reasoning }: Model) {
  const { levels = [], default: usual, control, source, verified }: Partial<Schema["Reasoning"]> = reasoning ?? {};
  // A setting that the provider reports, and takes no level for.
  const setIn = usual && source !== "catalog" ? providerName(providerId) : "";
  const isSwitch = control === "switch";
  const names = levels.map((level) => levelName(level, isSwitch)).join(", ");
  const origin =
    source !== "catalog"
      ? t("reasoning.reported")
      : verified
        ? t("reasoning.verified", { date: day(verified) })
        : t("reasoning.catalog");
  return (
    <>
      <span class="soft">
        {names
          ? t("reasoning.levels", { levels: names })
          : t(setIn ? "reasoning.setThere" : "reasoning.noControl", { setIn })}
        {usual && ` · ${t("reasoning.default", { level: levelName(usual, isSwitch) })}`}
      </span>{" "}
      <span class="unbroken">({origin})</span>
    </>
  );
}
