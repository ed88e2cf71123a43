import type { Provider, Schema } from "../../api/types";
import { Button } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { Field, Form } from "../../components/Form";
import { useAction } from "../../components/hooks";
import { useEdits } from "../../components/useEdits";
import { t } from "../../i18n";
import { EMBEDDED } from "../../state/models";

type Patch = Schema["ProviderPatch"];
type Edits = Partial<Record<"apiKey" | "baseUrl" | "maxConcurrent", string>>;

export function ConnectionForm({
  provider,
  onChange,
}: {
  provider: Provider;
  onChange: (patch: Patch) => Promise<void>;
}) {
  // Only what was typed is sent, so the rest keeps following the daemon.
  const { edited, setEdited, saved } = useEdits<Edits>();
  const { busy, problem, run } = useAction();

  // Who sets a provider up for the first time means to use it.
  const switchesOn = !provider.enabled && !provider.hasApiKey && provider.baseUrl === provider.defaultBaseUrl;

  const bind = (name: keyof Edits, stored: string | number | null) => ({
    value: edited?.[name] ?? stored ?? "",
    onInput: ({ currentTarget: { value } }: { currentTarget: HTMLInputElement }) =>
      setEdited((old) => ({ ...old, [name]: value })),
  });

  async function save() {
    const { apiKey, baseUrl, maxConcurrent } = edited ?? {};
    await onChange({
      enabled: switchesOn || undefined,
      apiKey: apiKey || undefined,
      baseUrl,
      maxConcurrent: maxConcurrent === undefined ? undefined : Number(maxConcurrent) || null,
    });
    saved();
  }

  return (
    <Form onSubmit={() => run(save)}>
      {provider.id !== EMBEDDED && (
        <>
          <Field
            label={t("provider.key")}
            hint={t("provider.keyHint")}
            type="password"
            autocomplete="new-password"
            placeholder={t(
              provider.hasApiKey
                ? "provider.keyStored"
                : provider.needsKey
                  ? "provider.keyPaste"
                  : "provider.keyOptional",
            )}
            {...bind("apiKey", null)}
          />
          <Field
            label={t("provider.url")}
            hint={provider.hasApiKey ? t("provider.urlHint") : undefined}
            inputmode="url"
            autocomplete="off"
            placeholder={provider.defaultBaseUrl}
            {...bind("baseUrl", provider.baseUrl)}
          />
        </>
      )}
      <Field
        label={t("provider.maxConcurrent")}
        type="number"
        min={1}
        placeholder={t("provider.noLimit")}
        {...bind("maxConcurrent", provider.maxConcurrent)}
      />
      <ProblemNote problem={problem} />
      <footer>
        {provider.hasApiKey && (
          <Button variant="ghost" onClick={() => run(() => onChange({ apiKey: null }))}>
            {t("provider.removeKey")}
          </Button>
        )}
        <Button type="submit" variant="primary" busy={busy} disabled={!edited && !switchesOn}>
          {t(switchesOn ? "provider.saveAndEnable" : "common.save")}
        </Button>
      </footer>
    </Form>
  );
}
