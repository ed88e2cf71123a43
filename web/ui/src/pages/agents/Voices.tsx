import type { Agent } from "../../api/types";
import { SelectField } from "../../components/Form";
import { TextArea } from "../../components/TextArea";
import { t } from "../../i18n";

export function Voices({ agent }: { agent?: Agent }) {
  return (
    <>
      <div class="agent-pair">
        <TextArea
          label={t("voices.internal")}
          name="internalVoice"
          rows={2}
          defaultValue={agent?.internalVoice}
          placeholder={t("voices.internalExample")}
        />
        <TextArea
          label={t("voices.external")}
          name="externalVoice"
          rows={2}
          defaultValue={agent?.externalVoice}
          placeholder={t("voices.externalExample")}
        />
      </div>
      <div class="agent-pair">
        <SelectField
          label={t("voices.default")}
          name="defaultVoice"
          initial={agent?.defaultVoice}
          options={[
            ["internal", t("voices.inward")],
            ["external", t("voices.outward")],
          ]}
        />
        <p class="hint">{t("voices.hint")}</p>
      </div>
    </>
  );
}
