import { KeyRound, Plus, Trash } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import type { Schema } from "../../api/types";
import { Badge } from "../../components/Badge";
import { Button, IconButton } from "../../components/Button";
import { Callout, ProblemNote } from "../../components/Callout";
import { CopyButton } from "../../components/CopyButton";
import { FormDialog } from "../../components/Dialog";
import { EmptyCard } from "../../components/Empty";
import { type Entries, Field } from "../../components/Form";
import { useLoaded } from "../../components/hooks";
import { t } from "../../i18n";
import { date } from "../../i18n/format";
import { Section } from "../../shell/Page";

type Scope = Schema["KeyView"]["scopes"][number];

export function ApiKeys() {
  const { value, problem, reload } = useLoaded(() => api.get("/api-keys"));
  const [isAdding, setAdding] = useState(false);
  const [created, setCreated] = useState<Schema["CreatedKey"] | null>(null);
  const [revoking, setRevoking] = useState<Schema["KeyView"] | null>(null);

  async function create(form: Entries) {
    setCreated(
      await api.post("/api-keys", { body: { name: form.text("name"), scopes: form.all("scope") as Scope[] } }),
    );
    await reload();
  }

  return (
    <Section
      title={t("keys.title")}
      hint={t("keys.hint")}
      actions={
        <Button icon={Plus} onClick={() => setAdding(true)}>
          {t("keys.add")}
        </Button>
      }
    >
      <ProblemNote problem={problem} />
      {created && value?.keys.some(({ id }) => id === created.id) && (
        <Callout tone="success">
          <p>{t("keys.shownOnce")}</p>
          <div class="secret">
            <code>{created.key}</code>
            <CopyButton text={created.key} label={t("keys.copy")} />
          </div>
        </Callout>
      )}
      {value?.keys.length === 0 && <EmptyCard icon={KeyRound} text={t("keys.empty")} />}
      <ul class="card rows">
        {value?.keys.map((key) => (
          <li key={key.id} class="row">
            <div>
              <strong class="truncate">{key.name}</strong>
              <p class="hint">{t("common.created", { date: date(key.createdAt) })}</p>
            </div>
            {key.scopes.map((scope) => (
              <Badge title={t(`scope.${scope}`)}>{scope}</Badge>
            ))}
            <IconButton
              icon={Trash}
              label={t("keys.revokeNamed", { name: key.name })}
              onClick={() => setRevoking(key)}
            />
          </li>
        ))}
      </ul>
      {isAdding && (
        <FormDialog
          title={t("keys.add")}
          action={t("common.create")}
          onSubmit={create}
          onClose={() => setAdding(false)}
        >
          <Field label={t("keys.name")} name="name" autocomplete="off" autofocus required />
          <fieldset class="field">
            <legend>{t("keys.scopes")}</legend>
            {value?.allowedScopes.map((scope) => (
              <label key={scope} class="check">
                <input type="checkbox" name="scope" value={scope} defaultChecked={scope === "chat"} />
                {scope} <span class="hint">{t(`scope.${scope}`)}</span>
              </label>
            ))}
          </fieldset>
        </FormDialog>
      )}
      {revoking && (
        <FormDialog
          title={t("keys.revokeNamed", { name: revoking.name })}
          action={t("keys.revoke")}
          destructive
          onSubmit={() => api.delete("/api-keys/{key_id}", { path: { key_id: revoking.id } }).then(reload)}
          onClose={() => setRevoking(null)}
        >
          <p>{t("keys.revokeText")}</p>
        </FormDialog>
      )}
    </Section>
  );
}
