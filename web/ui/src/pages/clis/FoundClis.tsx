import { SquareTerminal } from "lucide-preact";
import { useEffect } from "preact/hooks";
import type { Provider } from "../../api/types";
import { t } from "../../i18n";
import { directory, loadDirectory } from "../../state/models";
import { Way } from "../entry/Way";
import { useStanding } from "./standing";

/** Set-up's ways to begin with a CLI that the server has. */
export function FoundClis() {
  useEffect(() => void loadDirectory(), []);
  const clis = directory.value?.providers.filter(({ kind }) => kind === "cli");
  return (
    <>
      {clis?.map((provider) => (
        <Found key={provider.id} provider={provider} />
      ))}
    </>
  );
}

function Found({ provider }: { provider: Provider }) {
  const standing = useStanding(provider).value;
  if (!standing?.runtime.available) return null;
  return (
    <Way
      href={`/setup#${provider.id}`}
      icon={SquareTerminal}
      title={t("provider.use", provider)}
      text={t(standing.signedIn ? "cliSetup.ready" : "cliSetup.needsSignIn")}
    />
  );
}
