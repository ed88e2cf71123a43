import { ShieldCheck } from "lucide-preact";
import { api } from "../../api/http";
import { Problem } from "../../api/problem";
import { Badge, type Tone } from "../../components/Badge";
import { Button } from "../../components/Button";
import { Callout, ProblemNote } from "../../components/Callout";
import { useAction } from "../../components/hooks";
import { t } from "../../i18n";
import { named } from "../../i18n/explain";
import { date, dateAndTime } from "../../i18n/format";
import { Section } from "../../shell/Page";
import { loadDirectory } from "../../state/models";
import { isAdmin } from "../../state/session";
import { Command } from "./Command";
import type { Standing } from "./standing";

const TONES: Record<Standing["status"], Tone> = {
  verified: "success",
  violation: "danger",
  unverified: "neutral",
  "auth-required": "warning",
  "cannot-start": "danger",
};

export function Isolation({ standing }: { standing: Standing }) {
  const { providerId, status, checks, checkedAt, canVerify, proof, startError } = standing;
  const { busy, problem, run } = useAction();
  const verify = () =>
    api
      .post("/model/providers/{provider_id}/isolation/verify", { path: { provider_id: providerId } })
      .finally(loadDirectory);
  return (
    <Section
      title={t("cli.isolation")}
      actions={
        canVerify && (
          <Button icon={ShieldCheck} busy={busy} onClick={() => run(verify)}>
            {t("cli.verify")}
          </Button>
        )
      }
    >
      <ProblemNote problem={problem} />
      <div class="card rows">
        <div class="cli-block">
          <div>
            <div class="cli-heading">
              <strong>{t("cli.checks")}</strong>
              <Badge tone={TONES[status]}>{t(`cliStatus.${status}`)}</Badge>
            </div>
            <p class="hint">
              {named("cliChecks", providerId)}{" "}
              {checkedAt ? t("cli.checkedAt", { time: dateAndTime(checkedAt) }) : t("cli.notChecked")}
            </p>
          </div>
          {startError && !problem && <ProblemNote problem={new Problem(startError.code, { ...startError })} quiet />}
          {checks.length > 0 && (
            <Callout tone="danger" quiet>
              <ul class="failed-checks" aria-label={t("cli.failedChecks")}>
                {checks.map(({ check, detail }) => (
                  <li>
                    <strong>{named("cliCheck", check)}</strong>
                    {detail && <p>{detail}</p>}
                  </li>
                ))}
              </ul>
            </Callout>
          )}
        </div>
        <Proof {...proof} />
        <div class="cli-block">
          <div>
            <strong>{t("cli.risk")}</strong>
            <p class="hint">
              {t("cli.riskOfAll")} {named("cliRisk", providerId)}
            </p>
          </div>
        </div>
      </div>
    </Section>
  );
}

function Proof({ version, drift, verifiedAt, fired }: Standing["proof"]) {
  const hasFailed = fired.length > 0;
  const isProven = drift === "match";
  return (
    <div class="cli-block">
      <div>
        <div class="cli-heading">
          <strong>{t("cli.proof")}</strong>
          <Badge tone={hasFailed ? "danger" : isProven ? "success" : "warning"}>
            {t(hasFailed ? "cli.proofFailed" : isProven ? "cli.proven" : "cli.unproven")}
          </Badge>
        </div>
        <p class="hint">
          {hasFailed
            ? t("cli.trapsFired", { traps: fired.join(", ") })
            : isProven && verifiedAt
              ? t("cli.provenHere", { version, date: date(verifiedAt) })
              : t(`cliProof.${drift ?? "never-verified"}`, { version })}{" "}
          {!isProven && isAdmin.value && t("cli.proveHint")}
        </p>
      </div>
      {!isProven && isAdmin.value && <Command text="eyas doctor --prove" />}
    </div>
  );
}
