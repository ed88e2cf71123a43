import { api } from "../../api/http";
import type { Provider } from "../../api/types";
import { Button } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { Loading } from "../../components/Empty";
import { useAction } from "../../components/hooks";
import { Link } from "../../components/Link";
import { t } from "../../i18n";
import { navigate } from "../../state/router";
import { Entry } from "../entry/Entry";
import { SignIn } from "./SignIn";
import { canStart, useStanding } from "./standing";

/** The step of set-up that signs a CLI in, and only then switches it on as the default. */
export function CliStep({ provider }: { provider: Provider }) {
  const { value: standing, problem: unread } = useStanding(provider);
  const { busy, problem, run } = useAction();

  async function begin() {
    const path = { provider_id: provider.id };
    await api.patch("/model/providers/{provider_id}", { path, body: { enabled: true } });
    await api.post("/model/providers/{provider_id}/models/refresh", { path });
    await api.put("/model/defaults", { body: { providerId: provider.id } });
    navigate("/");
  }

  return (
    <Entry step={t("setup.step", { step: 2 })} title={t("provider.use", provider)} text={t("cliSetup.text")}>
      {standing ? <SignIn standing={standing} /> : !unread && <Loading />}
      <ProblemNote problem={problem ?? unread} />
      <Button variant="primary" busy={busy} disabled={!standing || !canStart(standing)} onClick={() => run(begin)}>
        {t("cliSetup.begin", provider)}
      </Button>
      <Link class="button ghost" href="/setup">
        {t("cliSetup.back")}
      </Link>
    </Entry>
  );
}
