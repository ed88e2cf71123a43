import { Button } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { Form } from "../../components/Form";
import { useAction } from "../../components/hooks";
import { useEdits } from "../../components/useEdits";
import { t } from "../../i18n";
import { Section } from "../../shell/Page";
import { confirmWith } from "../../state/toasts";
import type { ChangePolicy } from "./policy";

export function LocalHosts({ stored, change }: { stored: string[]; change: ChangePolicy }) {
  const { edited, setEdited, saved } = useEdits<string>();
  const { busy, problem, run } = useAction();
  const text = edited ?? stored.join("\n");
  const faultIndex = /^localHosts\.(\d+)$/.exec(String(problem?.values.field))?.[1];

  async function save() {
    await change(() => ({ localHosts: text.split("\n") }));
    saved();
    confirmWith(t("privacy.saved"));
  }

  return (
    <Section title={t("hosts.title")} hint={t("hosts.hint")}>
      <Form onSubmit={() => run(save)}>
        <textarea
          class="input"
          rows={3}
          aria-label={t("hosts.title")}
          aria-invalid={!!faultIndex}
          placeholder={t("hosts.placeholder")}
          spellcheck={false}
          value={text}
          onInput={(event) => setEdited(event.currentTarget.value)}
        />
        <ProblemNote problem={problem}>{faultIndex && t("hosts.line", { number: Number(faultIndex) + 1 })}</ProblemNote>
        {edited !== null && (
          <footer>
            <Button type="submit" variant="primary" busy={busy}>
              {t("common.save")}
            </Button>
          </footer>
        )}
      </Form>
    </Section>
  );
}
