import type { Provider } from "../../api/types";
import { Badge } from "../../components/Badge";
import { t } from "../../i18n";
import type { Standing } from "../clis/standing";

export function ProviderStatus({ provider, standing }: { provider: Provider; standing?: Standing | null }) {
  if (standing?.runtime.error === "override-invalid") return <Badge tone="danger">{t("cli.overrideInvalid")}</Badge>;
  if (standing?.runtime.error)
    return <Badge tone={provider.enabled ? "warning" : "neutral"}>{t("cli.notInstalled")}</Badge>;
  if (!provider.enabled) return <Badge>{t("provider.off")}</Badge>;
  if (provider.kind === "cli" && !standing) return null;
  if (standing?.status === "violation" || standing?.status === "cannot-start")
    return <Badge tone="danger">{t(`cliStatus.${standing.status}`)}</Badge>;
  if (standing?.status === "auth-required")
    return (
      <Badge tone="danger" title={t("signIn.banner", provider)}>
        {t("cliStatus.auth-required")}
      </Badge>
    );
  if (!provider.active) return <Badge tone="warning">{t("provider.needsKey")}</Badge>;
  if (provider.authFailed)
    return (
      <Badge tone="danger" title={t("kind.auth")}>
        {t("provider.authError")}
      </Badge>
    );
  if (!provider.enabledModelCount) return <Badge tone="warning">{t("provider.noModels")}</Badge>;
  return <Badge tone="success">{t("provider.active")}</Badge>;
}
