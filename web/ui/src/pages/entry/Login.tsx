import { Button } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { Field, Form, UsernameField } from "../../components/Form";
import { useAction, useAutofocus } from "../../components/hooks";
import { t } from "../../i18n";
import { logIn } from "../../state/session";
import { Entry } from "./Entry";

export function Login() {
  const { busy, problem, run } = useAction();
  useAutofocus();
  return (
    <Entry title={t("login.title")}>
      <Form onSubmit={(form) => run(() => logIn({ username: form.text("username"), password: form.text("password") }))}>
        <UsernameField />
        <Field label={t("account.password")} name="password" type="password" autocomplete="current-password" required />
        <ProblemNote problem={problem} />
        <Button type="submit" variant="primary" busy={busy}>
          {t("login.submit")}
        </Button>
      </Form>
    </Entry>
  );
}
