import { api } from "../../api/http";
import type { Tier } from "../../api/types";
import { Badge } from "../../components/Badge";
import { ProblemNote } from "../../components/Callout";
import { useChanges } from "../../components/hooks";
import { SwitchRow } from "../../components/Rows";
import { t } from "../../i18n";
import { Section } from "../../shell/Page";
import { directory, findTier, loadDirectory, modelLabel } from "../../state/models";
import { isAdmin } from "../../state/session";
import { TierRow } from "./TierRow";

export function RoutingTiers() {
  const { problem, apply } = useChanges();
  return (
    <>
      <Section title={t("background.title")} hint={t("background.hint")}>
        <ul class="card rows">
          <BackgroundWork work="titles" tier="heartbeat" />
          <BackgroundWork work="summaries" tier="heartbeat" />
          <BackgroundWork work="memory" tier="heartbeat" />
          <BackgroundWork work="judge" tier="heartbeat" />
          <BackgroundWork work="triage" tier="triage" />
        </ul>
      </Section>
      <Section title={t("routing.tiers")} hint={t("routing.tiersHint")}>
        <div class="card rows">
          <SwitchRow
            label={t("routing.allow")}
            hint={t("routing.allowHint")}
            checked={!!directory.value?.routing.autoEnabled}
            disabled={!isAdmin.value}
            onChange={(autoEnabled) => apply(api.patch("/routing", { body: { autoEnabled } }).then(loadDirectory))}
          />
        </div>
        <ProblemNote problem={problem} />
        <div class="card tiers">
          <div class="tier caption" aria-hidden>
            <span>{t("routing.tier")}</span>
            <span>{t("picker.label")}</span>
            <span>{t("routing.fallback")}</span>
            <span>{t("effort.label")}</span>
          </div>
          {directory.value?.routing.tiers.map((tier) => (
            <TierRow key={tier.name} tier={tier} />
          ))}
        </div>
      </Section>
    </>
  );
}

function BackgroundWork({
  work,
  tier,
}: {
  work: "titles" | "summaries" | "memory" | "judge" | "triage";
  tier: Tier["name"];
}) {
  const { model, answering, isLocal } = findTier(tier) ?? {};
  const withoutModel = t(model ? "background.unable" : `background.${work}Without`);
  return (
    <li class="row wraps">
      <div>
        <strong>{t(`background.${work}`)}</strong>
        <p class="hint">{answering ? t("background.through", { tier: t(`tier.${tier}`) }) : withoutModel}</p>
      </div>
      {answering ? (
        <div class="title-line">
          <span class="truncate">{modelLabel(answering)}</span>
          <Badge tone={isLocal ? "success" : "accent"}>{t(isLocal ? "background.local" : "background.remote")}</Badge>
        </div>
      ) : (
        <Badge>{t("background.noCall")}</Badge>
      )}
    </li>
  );
}
