import { useState } from "preact/hooks";
import { api } from "../../api/http";
import type { ModelRef, Tier } from "../../api/types";
import { Callout, ProblemNote } from "../../components/Callout";
import { EffortSelect, effortOptionsOf, fitted } from "../../components/EffortSelect";
import { useChanges, useLoaded } from "../../components/hooks";
import { ModelPicker } from "../../components/ModelPicker";
import { t } from "../../i18n";
import { levelName } from "../../i18n/explain";
import { findModel, loadDirectory, modelLabel } from "../../state/models";
import { isAdmin } from "../../state/session";

type Change = Partial<Pick<Tier, "model" | "fallback" | "effort">>;

export function TierRow({ tier }: { tier: Tier }) {
  const { name, model, fallback, effort, answering } = tier;
  const { problem, apply } = useChanges();
  const [adjustment, setAdjustment] = useState("");
  const leading = findModel(model) ? model : answering;
  const options = useLoaded(async () => leading && effortOptionsOf(leading), [tier]).value;
  const title = t(`tier.${name}`);

  async function save(change: Change, note = "") {
    await api.put("/routing/tiers/{name}", { path: { name }, body: { model, fallback, effort, ...change } });
    setAdjustment(note);
    await loadDirectory();
  }

  async function setModel(next: ModelRef | null) {
    if (!next || !effort) return save({ model: next });
    const offer = await effortOptionsOf(next);
    const runsAs = fitted(effort, offer);
    const names = { from: levelName(effort), to: runsAs ? levelName(runsAs, offer.isSwitch) : t("level.auto") };
    await save({ model: next, effort: runsAs }, runsAs === effort ? "" : t("effort.adjusted", names));
  }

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
      {picker(t("picker.label"), model, setModel)}
      {picker(t("routing.fallback"), fallback, (fallback) => save({ fallback }))}
      {leading && options && (
        <div class="tier-control" data-label={t("effort.label")}>
          <EffortSelect
            label={t("effort.label")}
            options={options}
            value={effort}
            autoMeans={name === "triage" || name === "heartbeat" ? t("effort.least") : undefined}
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
