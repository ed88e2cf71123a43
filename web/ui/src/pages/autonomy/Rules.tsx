import { ListChecks } from "lucide-preact";
import { api } from "../../api/http";
import { Button } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { EmptyCard } from "../../components/Empty";
import { useChanges, useLoaded } from "../../components/hooks";
import { t } from "../../i18n";
import { Section } from "../../shell/Page";
import { permissionsRevision } from "../../state/permissions";
import { canChat } from "../../state/session";
import { legible } from "../tools/legible";
import { type Names, Origin } from "./Origin";

export function Rules({ names }: { names: Names }) {
  const { value, problem, reload } = useLoaded(() => api.get("/autonomy/rules"), [permissionsRevision.value]);
  const changes = useChanges();
  const revoke = (rule_id: string) =>
    changes.apply(api.delete("/autonomy/rules/{rule_id}", { path: { rule_id } }).then(reload));
  return (
    <Section title={t("rules.title")} hint={t("rules.hint")}>
      <ProblemNote problem={problem ?? changes.problem} />
      {value?.rules.length === 0 && <EmptyCard icon={ListChecks} text={t("rules.empty")} />}
      <ul class="card rows">
        {value?.rules.map((rule) => (
          <li key={rule.id} class="row record">
            <div>
              <code class="call">
                {rule.tool} {rule.commandPrefix && <span>{legible(rule.commandPrefix)} …</span>}
              </code>
              <p class="hint">
                <Origin names={names} of={rule} at={rule.createdAt} />
              </p>
            </div>
            {canChat.value && (
              <Button
                aria-label={t("keys.revokeNamed", { name: rule.commandPrefix ?? rule.tool })}
                onClick={() => revoke(rule.id)}
              >
                {t("keys.revoke")}
              </Button>
            )}
          </li>
        ))}
      </ul>
    </Section>
  );
}
