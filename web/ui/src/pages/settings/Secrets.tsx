import { KeyRound, Trash } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import { Problem } from "../../api/problem";
import type { Schema } from "../../api/types";
import { Button, IconButton } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { FormDialog } from "../../components/Dialog";
import { EmptyCard } from "../../components/Empty";
import { Field } from "../../components/Form";
import { useLoaded } from "../../components/hooks";
import { Link } from "../../components/Link";
import { t } from "../../i18n";
import { date } from "../../i18n/format";
import { Section } from "../../shell/Page";
import { directory, providerName } from "../../state/models";
import { confirmWith } from "../../state/toasts";

/** What a key belongs to. */
interface Holder {
  name: string;
  href: string;
  withoutIt: string;
  setKey: (apiKey: string | null) => Promise<unknown>;
}

function holderOf({ name, providerId }: Schema["Secret"]): Holder | null {
  if (providerId) {
    return {
      name: providerName(providerId),
      href: `/providers/${providerId}`,
      withoutIt: t("secrets.removeText"),
      setKey: (apiKey) =>
        api.patch("/model/providers/{provider_id}", { path: { provider_id: providerId }, body: { apiKey } }),
    };
  }
  if (name !== "web-search-api-key") return null;
  return {
    name: t("secrets.webSearch"),
    href: "/settings/search",
    withoutIt: t("search.withoutKey"),
    setKey: (apiKey) => api.put("/tools/web-search/key", { body: { apiKey } }),
  };
}

export function Secrets() {
  const { value, problem, reload } = useLoaded(() => api.get("/secrets"), [directory.value]);
  const [replacing, setReplacing] = useState<Holder | null>(null);
  const [removing, setRemoving] = useState<Holder | null>(null);

  async function setKey(holder: Holder, apiKey: string | null) {
    // A blank key would remove the stored one.
    if (apiKey?.trim() === "") throw new Problem("invalid_request", { field: "apiKey", message: "" });
    await holder.setKey(apiKey);
    await reload();
    confirmWith(t(apiKey ? "secrets.replaced" : "secrets.removed"));
  }

  return (
    <Section title={t("secrets.keys")} hint={t("secrets.hint")}>
      <ProblemNote problem={problem} />
      {value?.secrets.length === 0 && (
        <EmptyCard icon={KeyRound} text={t("secrets.empty")}>
          <Link class="button" href="/providers">
            {t("problem.openProviders")}
          </Link>
        </EmptyCard>
      )}
      <ul class="card rows">
        {value?.secrets.map((secret) => {
          const holder = holderOf(secret);
          return (
            <li key={secret.name} class="row">
              <div>
                <strong class="truncate">
                  {holder ? (
                    <Link class="plain" href={holder.href}>
                      {holder.name}
                    </Link>
                  ) : (
                    secret.name
                  )}
                </strong>
                <p class="hint">
                  <code>{secret.name}</code> ·{" "}
                  <span class="unbroken">{t("secrets.changed", { date: date(secret.updatedAt) })}</span>
                </p>
              </div>
              {holder && (
                <>
                  <Button
                    aria-label={t("secrets.replaceNamed", { name: holder.name })}
                    onClick={() => setReplacing(holder)}
                  >
                    {t("secrets.replace")}
                  </Button>
                  <IconButton
                    icon={Trash}
                    label={t("secrets.removeNamed", { name: holder.name })}
                    onClick={() => setRemoving(holder)}
                  />
                </>
              )}
            </li>
          );
        })}
      </ul>
      {replacing && (
        <FormDialog
          title={t("secrets.replaceNamed", { name: replacing.name })}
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
          title={t("secrets.removeNamed", { name: removing.name })}
          action={t("common.remove")}
          destructive
          onSubmit={() => setKey(removing, null)}
          onClose={() => setRemoving(null)}
        >
          <p>{removing.withoutIt}</p>
        </FormDialog>
      )}
    </Section>
  );
}
