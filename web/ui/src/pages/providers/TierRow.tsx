import { useState } from "preact/hooks";
import { api } from "../../api/http";
import { oneAtATime } from "../../api/order";
import type { ModelRef, Tier } from "../../api/types";
import { Callout, ProblemNote } from "../../components/Callout";
import { effortOptionsOf, EffortSelect, fitted } from "../../components/EffortSelect";
import { useChanges, useLoaded } from "../../components/hooks";
import { ModelPicker } from "../../components/ModelPicker";
import { t } from "../../i18n";
import { levelName } from "../../i18n/explain";
import { findModel, findTier, loadDirectory, modelLabel } from "../../state/models";
import { isAdmin } from "../../state/session";

type Change = Partial<Pick<Tier, "model" | "fallback" | "effort">>;

const inTurn = oneAtATime();

export function TierRow({ tier }: { tier: Tier }) {
  const { name, model, fallback, effort, answering } = tier;
  const { problem, apply } = useChanges();
  const [adjustment, setAdjustment] = useState("");
  const leading = findModel(model) ? model : answering;
  const options = useLoaded(async () => leading && effortOptionsOf(leading), [tier]).value;
  const title = t(`tier.${name}`);

  // A tier is replaced as a whole, so each change builds on the outcome of the last.
  const save = (change: Change) =>
    inTurn(async () => {
      const { model, fallback, effort } = findTier(name) ?? tier;
      const body = { model, fallback, effort, ...change };
      let note = "";
      if (change.model && effort) {
        const offer = await effortOptionsOf(change.model);
        body.effort = fitted(effort, offer);
        const to = body.effort ? levelName(body.effort, offer.isSwitch) : t("level.auto");
        if (body.effort !== effort) note = t("effort.adjusted", { from: levelName(effort), to });
      }
      await api.put("/routing/tiers/{name}", { path: { name }, body });
      setAdjustment(note);
      await loadDirectory();
    });

  const picker = (label: string, value: ModelRef | null, onPick: (next: ModelRef | null) => Promise<void>) => (
    <div class="tier-control" data-label={label}>
      <ModelPicker
        label={label}
        value={value}
        tone={value && !findModel(value) ? "warning" : undefined}
        disabled={!isAdmin.value}
        alternatives={[{ label: t("routing.notSet"), selected: !value, onPick: () => apply(onPick(null)) }]}
        onPick={(next) => apply(onPick(next))}
      />
    </div>
  );

  return (
    <div class="tier" role="group" aria-label={title}>
      <div>
        <strong>{title}</strong>
        <p class="hint">{t(`tierHint.${name}`)}</p>
      </div>
      {picker(t("picker.label"), model, (model) => save({ model }))}
      {picker(t("routing.fallback"), fallback, (fallback) => save({ fallback }))}
      {leading && options && (
        <div class="tier-control" data-label={t("effort.label")}>
          <EffortSelect
            label={t("effort.label")}
            options={options}
            value={effort}
            autoMeans={autoMeans(name)}
            disabled={!isAdmin.value}
            onChange={(effort) => apply(save({ effort }))}
          />
        </div>
      )}
      {[model, fallback].map(
        (one) =>
          one &&
          !findModel(one) && (
            <Callout tone="warning" quiet>
              {t("routing.unavailable", { model: modelLabel(one) })}
            </Callout>
          ),
      )}
      {adjustment && <Callout tone="accent">{adjustment}</Callout>}
      <ProblemNote problem={problem} />
    </div>
  );
}

/** EYAS's own calls do not leave the effort to the model. */
function autoMeans(name: Tier["name"]): string | undefined {
  if (name === "prompt_enhancer") return levelName("low");
  return name === "triage" || name === "heartbeat" ? t("effort.least") : undefined;
}
