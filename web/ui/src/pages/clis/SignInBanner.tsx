import { X } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Provider } from "../../api/types";
import { IconButton } from "../../components/Button";
import { Callout } from "../../components/Callout";
import { Link } from "../../components/Link";
import { t } from "../../i18n";
import { isAdmin } from "../../state/session";
import { useStanding } from "./standing";

// A dismissal lasts as long as the tab. Where the browser forbids storage, it lasts as long as the banner's page.
function useDismissal(id: string): [isDismissed: boolean, dismiss: () => void] {
  const key = `eyas.signInDismissed.${id}`;
  const [isDismissed, setDismissed] = useState(() => {
    try {
      return key in sessionStorage;
    } catch {
      return false;
    }
  });
  function dismiss() {
    setDismissed(true);
    try {
      sessionStorage.setItem(key, "");
    } catch {}
  }
  return [isDismissed, dismiss];
}

export function SignInBanner({ provider }: { provider: Provider }) {
  const standing = useStanding(provider).value;
  const [isDismissed, dismiss] = useDismissal(provider.id);
  if (isDismissed || !standing?.runtime.available || standing.status !== "auth-required") return null;
  return (
    <div class="banner">
      <Callout tone="warning" action={<IconButton icon={X} label={t("common.dismiss")} onClick={dismiss} />}>
        {t("signIn.banner", provider)}{" "}
        {isAdmin.value ? <Link href={`/providers/${provider.id}`}>{t("signIn.go")}</Link> : t("signIn.askAdmin")}
      </Callout>
    </div>
  );
}
