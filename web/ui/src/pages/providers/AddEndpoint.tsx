import { api } from "../../api/http";
import type { Provider } from "../../api/types";
import { FormDialog } from "../../components/Dialog";
import { type Entries, Field, SelectField } from "../../components/Form";
import { t } from "../../i18n";
import { loadDirectory } from "../../state/models";

const PROTOCOLS: Provider["protocol"][] = ["chat", "responses", "anthropic", "gemini", "ollama"];

export function AddEndpoint({ onAdded, onClose }: { onAdded: (provider: Provider) => void; onClose: () => void }) {
  async function add(form: Entries) {
    const protocol = form.text("protocol") as Provider["protocol"];
    const body = { name: form.text("name"), protocol, baseUrl: form.text("baseUrl"), apiKey: form.text("apiKey") };
    const added = await api.post("/model/providers", { body });
    await loadDirectory();
    onAdded(added);
  }
  return (
    <FormDialog title={t("endpoint.add")} action={t("common.add")} onSubmit={add} onClose={onClose}>
      <Field label={t("keys.name")} name="name" maxlength={60} autocomplete="off" autofocus required />
      <SelectField
        label={t("endpoint.protocol")}
        name="protocol"
        options={PROTOCOLS.map((protocol) => [protocol, t(`protocol.${protocol}`)])}
      />
      <Field
        label={t("provider.url")}
        hint={t("endpoint.urlHint")}
        name="baseUrl"
        inputmode="url"
        autocomplete="off"
        placeholder="http://localhost:8000/v1"
        required
      />
      <Field
        label={t("provider.key")}
        hint={t("provider.keyHint")}
        name="apiKey"
        type="password"
        autocomplete="new-password"
        placeholder={t("provider.keyOptional")}
      />
    </FormDialog>
  );
}
