import type { Provider } from "../../api/types";
import { Badge } from "../../components/Badge";
import { t } from "../../i18n";

export function ProviderStatus({ provider }: { provider: Provider }) {
  if (!provider.enabled) return <Badge>{t("provider.off")}</Badge>;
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
