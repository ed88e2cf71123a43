import { useState } from "preact/hooks";
import { api } from "../../api/http";
import { Problem } from "../../api/problem";
import { Button } from "../../components/Button";
import { FormDialog } from "../../components/Dialog";
import { type Entries, Field, NewPasswordField } from "../../components/Form";
import { TitledRow } from "../../components/Rows";
import { t } from "../../i18n";
import { Section } from "../../shell/Page";
import { confirmWith } from "../../state/toasts";

export function OwnPassword() {
  const [isOpen, setOpen] = useState(false);

  async function change(form: Entries) {
    if (form.text("password") !== form.text("again")) throw new Problem("passwords_differ");
    const body = { currentPassword: form.text("current"), password: form.text("password") };
    await api.post("/auth/password", { body });
    confirmWith(t("password.changed"));
  }

  return (
    <Section title={t("settings.account")}>
      <div class="card rows">
        <TitledRow title={t("account.password")} hint={t("password.hint")}>
          <Button onClick={() => setOpen(true)}>{t("password.change")}</Button>
        </TitledRow>
      </div>
      {isOpen && (
        <FormDialog
          title={t("password.change")}
          action={t("common.save")}
          onSubmit={change}
          onClose={() => setOpen(false)}
        >
          <Field
            label={t("password.current")}
            name="current"
            type="password"
            autocomplete="current-password"
            autofocus
            required
          />
          <NewPasswordField label={t("password.new")} />
          <Field label={t("account.passwordAgain")} name="again" type="password" autocomplete="new-password" required />
        </FormDialog>
      )}
    </Section>
  );
}
