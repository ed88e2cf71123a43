import { ExternalLink } from "lucide-preact";
import type { Schema } from "../../api/types";
import { Button, Spinner } from "../../components/Button";
import { CopyButton } from "../../components/CopyButton";
import { t } from "../../i18n";
import { timeOfDay } from "../../i18n/format";

/** A pending sign-in. The link, the code and the prompt are the CLI's words. */
export function DeviceCode({ session, onCancel }: { session: Schema["SignInSession"]; onCancel: () => void }) {
  const { verificationUrl, userCode, rawPrompt, expiresAt } = session;
  const link = verificationUrl && /^https?:\/\//i.test(verificationUrl) ? verificationUrl : null;
  const prompt = link ? null : (rawPrompt ?? verificationUrl);
  const time = timeOfDay(expiresAt);
  return (
    <>
      {(link || userCode) && (
        <div class="device-code">
          {link && <p>{t(userCode ? "signIn.confirmCode" : "signIn.confirm")}</p>}
          {userCode && (
            <div class="user-code">
              <code>{userCode}</code>
              <CopyButton text={userCode} label={t("signIn.copyCode")} />
            </div>
          )}
          {link && (
            <>
              <a class="button primary" href={link} target="_blank" rel="noopener noreferrer">
                <ExternalLink />
                {t("signIn.open")}
              </a>
              <div class="device-link">
                <span class="hint">{link}</span>
                <CopyButton text={link} label={t("signIn.copyLink")} />
              </div>
            </>
          )}
        </div>
      )}
      {prompt && <pre class="shell-command">{prompt}</pre>}
      <div class="cli-waiting">
        <Spinner />
        <div role="status">
          <p>{t(link || prompt ? "signIn.waiting" : "signIn.starting")}</p>
          <p class="hint">{t("signIn.expires", { time })}</p>
        </div>
        <Button onClick={onCancel}>{t("common.cancel")}</Button>
      </div>
    </>
  );
}
