import { Button } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { Field, Form } from "../../components/Form";
import { useAction } from "../../components/hooks";
import { t } from "../../i18n";

interface Props {
  label: string;
  hint?: string;
  onKey: (key: string) => Promise<unknown>;
  onCancel?: () => void;
}

export function KeyForm({ label, hint = t("provider.keyHint"), onKey, onCancel }: Props) {
  const { busy, problem, run } = useAction();
  return (
    <Form onSubmit={(form) => run(() => onKey(form.text("key").trim()))}>
      <Field
        label={label}
        hint={hint}
        name="key"
        type="password"
        autocomplete="new-password"
        placeholder={t("provider.keyPaste")}
        required
      />
      <ProblemNote problem={problem} />
      <footer>
        {onCancel && <Button onClick={onCancel}>{t("common.cancel")}</Button>}
        <Button type="submit" variant="primary" busy={busy}>
          {t("signIn.saveKey")}
        </Button>
      </footer>
    </Form>
  );
}
