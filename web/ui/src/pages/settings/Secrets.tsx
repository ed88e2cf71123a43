import { KeyRound, Trash } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import { Problem } from "../../api/problem";
import { Button, IconButton } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { FormDialog } from "../../components/Dialog";
import { Empty } from "../../components/Empty";
import { Field } from "../../components/Form";
import { useLoaded } from "../../components/hooks";
import { Link } from "../../components/Link";
import { t } from "../../i18n";
import { date } from "../../i18n/format";
import { Section } from "../../shell/Page";
import { directory, providerName } from "../../state/models";
import { confirmWith } from "../../state/toasts";

export function Secrets() {
  const { value, problem, reload } = useLoaded(() => api.get("/secrets"), [directory.value]);
  const [replacing, setReplacing] = useState<string | null>(null);
  const [removing, setRemoving] = useState<string | null>(null);

  async function setKey(provider_id: string, apiKey: string | null) {
    // A blank key would remove the stored one.
    if (apiKey?.trim() === "") throw new Problem("invalid_request", { field: "apiKey", message: "" });
    await api.patch("/model/providers/{provider_id}", { path: { provider_id }, body: { apiKey } });
    await reload();
    confirmWith(t(apiKey ? "secrets.replaced" : "secrets.removed"));
  }

  return (
    <Section title={t("secrets.keys")} hint={t("secrets.hint")}>
      <ProblemNote problem={problem} />
      {value?.secrets.length === 0 && (
        <div class="card">
          <Empty icon={KeyRound} text={t("secrets.empty")}>
            <Link class="button" href="/providers">
              {t("problem.openProviders")}
            </Link>
          </Empty>
        </div>
      )}
      <ul class="card rows">
        {value?.secrets.map(({ name, providerId, updatedAt }) => (
          <li key={name} class="row">
            <div>
              <strong class="truncate">
                {providerId ? (
                  <Link class="plain" href={`/providers/${providerId}`}>
                    {providerName(providerId)}
                  </Link>
                ) : (
                  t("secrets.webSearch")
                )}
              </strong>
              <p class="hint">
                <code>{name}</code> · <span class="unbroken">{t("secrets.changed", { date: date(updatedAt) })}</span>
              </p>
            </div>
            {providerId && (
              <>
                <Button
                  aria-label={t("secrets.replaceNamed", { name: providerName(providerId) })}
                  onClick={() => setReplacing(providerId)}
                >
                  {t("secrets.replace")}
                </Button>
                <IconButton
                  icon={Trash}
                  label={t("secrets.removeNamed", { name: providerName(providerId) })}
                  onClick={() => setRemoving(providerId)}
                />
              </>
            )}
          </li>
        ))}
      </ul>
      {replacing && (
        <FormDialog
          title={t("secrets.replaceNamed", { name: providerName(replacing) })}
          action={t("secrets.replace")}
          onSubmit={(form) => setKey(replacing, form.text("key"))}
          onClose={() => setReplacing(null)}
        >
          <Field
            label={t("provider.key")}
            hint={t("provider.keyHint")}
            name="key"
            type="password"
            autocomplete="new-password"
            autofocus
            required
          />
        </FormDialog>
      )}
      {removing && (
        <FormDialog
          title={t("secrets.removeNamed", { name: providerName(removing) })}
          action={t("common.remove")}
          destructive
          onSubmit={() => setKey(removing, null)}
          onClose={() => setRemoving(null)}
        >
          <p>{t("secrets.removeText")}</p>
        </FormDialog>
      )}
    </Section>
  );
}
