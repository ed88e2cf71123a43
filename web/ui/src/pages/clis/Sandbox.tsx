import type { Schema } from "../../api/types";
import { Badge } from "../../components/Badge";
import { Callout } from "../../components/Callout";
import { t } from "../../i18n";
import { named } from "../../i18n/explain";
import { Section } from "../../shell/Page";

export function Sandbox({ status, reason, mode }: Schema["FileSandbox"]) {
  return (
    <Section title={t("sandbox.title")}>
      <div class="card padded cli-block">
        <div>
          <div class="cli-heading">
            <strong>{t("cli.sandbox")}</strong>
            <Badge tone={status === "active" ? "success" : "danger"}>{t(`sandbox.${status}`)}</Badge>
          </div>
          <p class="hint">
            {status === "active" ? `${t("cliSandbox.active")} ${t(`sandbox.active.${mode}`)}` : t(`cliSandbox.${mode}`)}
          </p>
        </div>
        {reason && (
          <Callout tone="warning" quiet>
            {named("sandboxRemedy", reason)}
          </Callout>
        )}
      </div>
    </Section>
  );
}
