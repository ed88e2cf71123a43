import { Fragment } from "preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import type { Schema } from "../../api/types";
import { Button } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { Choice, type Entries, Field, Form } from "../../components/Form";
import { useAction, useLoaded } from "../../components/hooks";
import { t } from "../../i18n";
import { Section } from "../../shell/Page";
import { confirmWith } from "../../state/toasts";

type Endpoint = Schema["SearchView"];

export function WebSearch() {
  const { value, problem, reload } = useLoaded(() => api.get("/tools/web-search"));
  return (
    <Section title={t("secrets.webSearch")} hint={t("search.hint")}>
      <ProblemNote problem={problem} />
      {value && <EndpointForm stored={value} onSaved={reload} />}
    </Section>
  );
}

function EndpointForm({ stored, onSaved }: { stored: Endpoint; onSaved: () => Promise<void> }) {
  const [kind, setKind] = useState<NonNullable<Endpoint["kind"]> | "off">(stored.kind ?? "off");
  const { busy, problem, run } = useAction();
  const isStored = kind === (stored.kind ?? "off");
  const hasKey = isStored && stored.hasApiKey;

  async function save(form: Entries) {
    const body = {
      kind: kind === "off" ? null : kind,
      url: form.text("url"),
      apiKey: form.text("key").trim() || undefined,
    };
    await api.put("/tools/web-search", { body });
    await onSaved();
    confirmWith(t("search.saved"));
  }

  return (
    <Form class="card padded" onSubmit={(form) => run(() => save(form))}>
      <div>
        <Choice
          label={t("search.service")}
          value={kind}
          options={[
            ["off", t("provider.off")],
            ["searxng", "SearXNG"],
            ["brave", "Brave"],
          ]}
          onChange={setKind}
        />
      </div>
      <p class="hint">{t(`searchHint.${kind}`)}</p>
      {kind !== "off" && (
        <Fragment key={[kind, stored.url, stored.hasApiKey].join()}>
          <Field
            label={t("provider.url")}
            name="url"
            defaultValue={isStored ? (stored.url ?? "") : ""}
            placeholder={kind === "brave" ? t("folders.optional") : "http://localhost:8888"}
            hint={hasKey ? t("provider.urlHint") : undefined}
            autocomplete="off"
            required={kind === "searxng"}
          />
          <Field
            label={t("provider.key")}
            name="key"
            type="password"
            placeholder={t(
              hasKey ? "provider.keyStored" : kind === "brave" ? "provider.keyPaste" : "provider.keyOptional",
            )}
            autocomplete="new-password"
            required={kind === "brave" && !hasKey}
          />
        </Fragment>
      )}
      <ProblemNote problem={problem} />
      {(kind !== "off" || !isStored) && (
        <footer>
          <Button type="submit" variant="primary" busy={busy}>
            {t("common.save")}
          </Button>
        </footer>
      )}
    </Form>
  );
}
