import { useState } from "preact/hooks";
import { api } from "../../api/http";
import type { Policy, Schema } from "../../api/types";
import { Badge, type Tone } from "../../components/Badge";
import { ProblemNote } from "../../components/Callout";
import { useLoaded } from "../../components/hooks";
import { useSettled } from "../../components/typing";
import { t } from "../../i18n";
import { privacyTypeName } from "../../i18n/explain";
import { Section } from "../../shell/Page";
import type { Action } from "./policy";

const SCAN_AFTER = 200;
const TONES: Record<Action, Tone> = { off: "neutral", warn: "warning", mask: "accent", block: "danger" };

export function Preview({ policy }: { policy: Policy }) {
  const [typed, setTyped] = useState("");
  const text = useSettled(typed, SCAN_AFTER);
  const { value, problem } = useLoaded(
    async () => (text.trim() ? api.post("/privacy/preview", { body: { text } }) : null),
    [text, policy],
  );
  return (
    <Section title={t("preview.title")} hint={t("preview.hint")}>
      <textarea
        class="input"
        rows={3}
        maxlength={50_000}
        aria-label={t("preview.title")}
        placeholder={t("preview.placeholder")}
        spellcheck={false}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <ProblemNote problem={problem} />
      <div class="form" role="status">
        {value && !problem && <Result {...value} />}
      </div>
    </Section>
  );
}

function Result({ masked, findings }: Schema["Preview"]) {
  if (!findings.length) return <p class="hint">{t("preview.nothing")}</p>;
  const actions = new Map(findings.map(({ type, action }) => [type, action]));
  return (
    <>
      <p class="digest" dir="auto">
        {masked}
      </p>
      <div class="chips">
        {[...actions].map(([type, action]) => (
          <Badge key={type} tone={TONES[action]}>
            {privacyTypeName(type)} · {t(`action.${action}`)}
          </Badge>
        ))}
      </div>
    </>
  );
}
