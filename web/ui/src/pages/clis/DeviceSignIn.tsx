import { LogIn, LogOut } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { api } from "../../api/http";
import type { Schema } from "../../api/types";
import { Button } from "../../components/Button";
import { Callout, ProblemNote } from "../../components/Callout";
import { useAction, useLoaded } from "../../components/hooks";
import { usePolledWhile } from "../../components/usePolled";
import { t } from "../../i18n";
import { directory, loadDirectory } from "../../state/models";
import { isAdmin } from "../../state/session";
import { DeviceCode } from "./DeviceCode";
import { KeyForm } from "./KeyForm";

const ROUTE = "/model/providers/{provider_id}/sign-in";

/** Set-up has no websocket yet, so a pending sign-in is asked after. */
function useSignIn(id: string) {
  const loaded = useLoaded(() => api.get(ROUTE, { path: { provider_id: id } }), [directory.value]);
  usePolledWhile(loaded.value?.session?.state === "pending", loaded);
  const hasSucceeded = loaded.value?.session?.state === "succeeded";
  useEffect(() => void (hasSucceeded && loadDirectory()), [hasSucceeded]);
  return loaded;
}

export function DeviceSignIn({ id }: { id: string }) {
  const path = { provider_id: id };
  const loaded = useSignIn(id);
  const { busy, problem, run } = useAction();
  const [wantsKey, setWantsKey] = useState(false);
  if (!loaded.value) return <ProblemNote problem={loaded.problem} />;

  const { signedIn, method, apiKeySupported, session } = loaded.value;
  const settle = (change: Promise<unknown>) => change.then(() => Promise.all([loaded.reload(), loadDirectory()]));
  const start = () => run(() => settle(api.post(ROUTE, { path, body: { method: "device", apiKey: null } })));
  const end = (target?: "session") => run(() => settle(api.delete(ROUTE, { path, query: { target } })));
  const storeKey = async (apiKey: string) => {
    await settle(api.post(ROUTE, { path, body: { method: "apiKey", apiKey } }));
    setWantsKey(false);
  };

  function step() {
    if (!isAdmin.value) return session?.state === "pending" && <p>{t("signIn.pendingElsewhere")}</p>;
    if (session?.state === "pending") return <DeviceCode session={session} onCancel={() => end("session")} />;
    if (wantsKey) {
      const texts = { label: t("signIn.xaiKey"), hint: t("signIn.xaiKeyHint") };
      return <KeyForm {...texts} onKey={storeKey} onCancel={() => setWantsKey(false)} />;
    }
    return (
      <>
        {session && <Failure {...session} />}
        <div class="cli-actions">
          <Button variant={signedIn ? undefined : "primary"} icon={LogIn} busy={busy} onClick={start}>
            {t(method === "device" ? "signIn.again" : "signIn.start")}
          </Button>
          {apiKeySupported && !signedIn && (
            <Button variant="ghost" onClick={() => setWantsKey(true)}>
              {t("signIn.useKey")}
            </Button>
          )}
          {signedIn && (
            <Button icon={LogOut} title={t("signIn.signOutHint")} onClick={() => end()}>
              {t("signIn.signOut")}
            </Button>
          )}
        </div>
      </>
    );
  }

  return (
    <>
      <p class="hint">{t(method ? `signIn.by.${method}` : "signIn.own")}</p>
      {step()}
      <ProblemNote problem={problem ?? loaded.problem} />
    </>
  );
}

function Failure({ state, error }: Schema["SignInSession"]) {
  if (state !== "failed" && state !== "expired") return null;
  return (
    <Callout tone={state === "failed" ? "danger" : "warning"}>
      <p>{t(`signIn.${state}`)}</p>
      {error && <pre>{error}</pre>}
    </Callout>
  );
}
