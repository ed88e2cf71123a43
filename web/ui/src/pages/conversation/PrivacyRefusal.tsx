import { ShieldAlert } from "lucide-preact";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { Link } from "../../components/Link";
import { t } from "../../i18n";
import { privacyTypeName } from "../../i18n/explain";
import { draftOf, type Held } from "../../state/drafts";
import { isAdmin } from "../../state/session";
import type { Thread } from "../../state/thread";
import { report } from "../../state/toasts";
import { focusComposer } from "./focus";

/** Names the types that were found, and never their values. */
export function PrivacyRefusal({ thread, held }: { thread: Thread; held: Held }) {
  const draft = draftOf(thread.id);
  function discard() {
    draft.discard(held);
    if (!thread.messages.value.length) draft.abandon(thread.id).catch(report);
  }

  const choose = (action: () => void) => () => {
    action();
    focusComposer();
  };
  return (
    <div class="callout warning refusal" role="alert">
      <ShieldAlert />
      <div class="callout-body">
        <strong>{t("refusal.title")}</strong>
        <p>
          {t("refusal.text")} {isAdmin.value && <Link href="/settings/privacy">{t("refusal.openPolicy")}</Link>}
        </p>
        <ul class="chips">
          {held.types.map((type) => (
            <li key={type}>
              <Badge tone="warning">{privacyTypeName(type)}</Badge>
            </li>
          ))}
        </ul>
        <div class="chips">
          <Button variant="primary" onClick={choose(() => draft.sendMasked(thread.id, held))}>
            {t("refusal.sendMasked")}
          </Button>
          <Button onClick={choose(() => draft.edit(held))}>{t("refusal.edit")}</Button>
          <Button variant="ghost" onClick={choose(discard)}>
            {t("refusal.discard")}
          </Button>
        </div>
      </div>
    </div>
  );
}
