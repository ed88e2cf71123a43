import type { Policy } from "../../api/types";
import { Callout, ProblemNote } from "../../components/Callout";
import { Pending } from "../../components/Empty";
import { Choice } from "../../components/Form";
import { useChanges } from "../../components/hooks";
import { SwitchRow } from "../../components/Rows";
import { t } from "../../i18n";
import { privacyTypeName } from "../../i18n/explain";
import { Section } from "../../shell/Page";
import { AuditTrail } from "./AuditTrail";
import { CustomPatterns } from "./CustomPatterns";
import { LocalHosts } from "./LocalHosts";
import { type Action, actionOptions, type ChangePolicy, usePolicy } from "./policy";
import { Preview } from "./Preview";

export function Privacy() {
  const { policy, problem, change } = usePolicy();
  if (!policy) return <Pending problem={problem} />;
  return (
    <>
      <Actions policy={policy} change={change} />
      <CustomPatterns stored={policy.custom} change={change} />
      <LocalHosts stored={policy.localHosts} change={change} />
      <Preview policy={policy} />
      <AuditTrail />
    </>
  );
}

function Actions({ policy, change }: { policy: Policy; change: ChangePolicy }) {
  const { problem, apply } = useChanges();
  const setAction = (type: string, action: Action) =>
    apply(change(({ actions }) => ({ actions: { ...actions, [type]: action } })));
  return (
    <Section title={t("privacy.personalData")} hint={t("privacy.personalDataHint")}>
      <div class="card rows">
        <SwitchRow
          label={t("privacy.enabled")}
          hint={t("privacy.enabledHint")}
          checked={policy.enabled}
          onChange={(enabled) => apply(change(() => ({ enabled })))}
        />
      </div>
      {!policy.enabled && <Callout tone="warning">{t("privacy.isOff")}</Callout>}
      <ProblemNote problem={problem} />
      <ul class="card rows">
        {Object.entries(policy.actions).map(([type, action]) => (
          <li key={type} class="row compact wraps">
            <strong>{privacyTypeName(type)}</strong>
            <Choice
              label={privacyTypeName(type)}
              value={action}
              options={actionOptions()}
              onChange={(chosen) => setAction(type, chosen)}
            />
          </li>
        ))}
      </ul>
      <dl class="legend hint">
        {(["warn", "mask", "block"] as const).map((action) => (
          <div key={action}>
            <dt>{t(`action.${action}`)}</dt>
            <dd>{t(`actionHint.${action}`)}</dd>
          </div>
        ))}
      </dl>
    </Section>
  );
}
