import { Blocks, Cpu } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { Problem } from "../../api/problem";
import { Button } from "../../components/Button";
import { Callout, ProblemNote } from "../../components/Callout";
import { type Entries, Field, Form, NewPasswordField, UsernameField } from "../../components/Form";
import { useAction, useAutofocus } from "../../components/hooks";
import { t } from "../../i18n";
import { partOnDemand } from "../../shell/onDemand";
import { directory } from "../../state/models";
import { fragment } from "../../state/router";
import { loadSession, setUp, user } from "../../state/session";
import { Entry } from "./Entry";
import { Way } from "./Way";

const FoundClis = partOnDemand(async () => (await import("../clis/FoundClis")).FoundClis);
const CliStep = partOnDemand(async () => (await import("../clis/CliStep")).CliStep);

export function Setup() {
  return user.value ? <ModelStep /> : <OwnerStep />;
}

function OwnerStep() {
  const { busy, problem, run } = useAction();
  const token = new URLSearchParams(fragment.value).get("token");
  useAutofocus();
  useEffect(() => {
    if (problem?.code === "already_set_up") void loadSession();
  }, [problem]);

  if (!token) {
    return (
      <Entry title={t("setup.title")}>
        <Callout>{t("setup.needsLink")}</Callout>
      </Entry>
    );
  }

  const create = async (form: Entries) => {
    // Nobody can reset the first password, so a slip must not get through.
    if (form.text("password") !== form.text("again")) throw new Problem("passwords_differ");
    await setUp({ token, username: form.text("username"), password: form.text("password") });
  };
  return (
    <Entry step={t("setup.step", { step: 1 })} title={t("setup.title")} text={t("setup.text")}>
      <Form onSubmit={(form) => run(() => create(form))}>
        <UsernameField />
        <NewPasswordField label={t("account.password")} />
        <Field label={t("account.passwordAgain")} name="again" type="password" autocomplete="new-password" required />
        <ProblemNote problem={problem} />
        <Button type="submit" variant="primary" busy={busy}>
          {t("setup.create")}
        </Button>
      </Form>
    </Entry>
  );
}

/** The address's fragment may name the CLI to begin with. */
function ModelStep() {
  const cli = directory.value?.providers.find(({ id, kind }) => kind === "cli" && id === fragment.value);
  if (cli) return <CliStep provider={cli} />;
  return (
    <Entry step={t("setup.step", { step: 2 })} title={t("setup.modelTitle")} text={t("setup.modelText")}>
      <Way href="/" icon={Cpu} title={t("setup.embedded")} text={t("setup.embeddedText")} />
      <Way href="/providers" icon={Blocks} title={t("setup.provider")} text={t("setup.providerText")} />
      <FoundClis />
    </Entry>
  );
}
