import type { ComponentChildren } from "preact";
import { api } from "../../api/http";
import { Badge } from "../../components/Badge";
import { Callout } from "../../components/Callout";
import { t } from "../../i18n";
import { Section } from "../../shell/Page";
import { loadDirectory } from "../../state/models";
import { isAdmin } from "../../state/session";
import { Command } from "./Command";
import { DeviceSignIn } from "./DeviceSignIn";
import { KeyForm } from "./KeyForm";
import { LookAgain } from "./Runtime";
import type { Standing } from "./standing";

export function SignIn({ standing }: { standing: Standing }) {
  const { providerId, signedIn } = standing;
  if (providerId === "claude-code") {
    return (
      <Frame standing={standing} actions={!signedIn && <LookAgain />}>
        <p class="hint">
          {t("signIn.shared")} {!signedIn && t("signIn.onHost")}
        </p>
        {!signedIn && isAdmin.value && <Command text="claude auth login" />}
      </Frame>
    );
  }
  if (providerId === "opencode") {
    const store = (apiKey: string) =>
      api
        .patch("/model/providers/{provider_id}", { path: { provider_id: providerId }, body: { apiKey } })
        .then(loadDirectory);
    return (
      <Frame standing={standing}>
        <p class="hint">{t("signIn.keyOnly")}</p>
        {!signedIn && isAdmin.value && <KeyForm label={t("signIn.openCodeKey")} onKey={store} />}
      </Frame>
    );
  }
  return (
    <Frame standing={standing}>
      <DeviceSignIn id={providerId} />
    </Frame>
  );
}

interface FrameProps {
  standing: Standing;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

function Frame({ standing: { signedIn, status }, actions, children }: FrameProps) {
  return (
    <Section title={t("signIn.title")} actions={actions}>
      <div class="card padded cli-block">
        <div class="cli-heading">
          <strong>{t("signIn.account")}</strong>
          <span role="status">
            <Badge tone={signedIn ? "success" : "warning"}>{t(signedIn ? "signIn.in" : "signIn.out")}</Badge>
          </span>
        </div>
        {children}
        {signedIn && status === "auth-required" && <Callout tone="warning">{t("signIn.refused")}</Callout>}
        {!signedIn && !isAdmin.value && <p>{t("signIn.askAdmin")}</p>}
      </div>
    </Section>
  );
}
