import { Inbox } from "lucide-preact";
import { api } from "../../api/http";
import { Badge, type Tone } from "../../components/Badge";
import { ProblemNote } from "../../components/Callout";
import { Disclosure } from "../../components/Disclosure";
import { EmptyCard } from "../../components/Empty";
import { useLoaded } from "../../components/hooks";
import { t } from "../../i18n";
import { Section } from "../../shell/Page";
import { permissionsRevision } from "../../state/permissions";
import { ApprovalCard } from "../tools/ApprovalCard";
import { preview } from "../tools/Arguments";
import { type Names, Origin } from "./Origin";

const DECIDED_SHOWN = 20;
const TONES: Record<string, Tone> = { approved: "accent", rejected: "danger" };

export function Queue({ names }: { names: Names }) {
  const { value, problem } = useLoaded(() => api.get("/autonomy/approvals"), [permissionsRevision.value]);
  // The oldest first, so that a new request never slides under the pointer.
  const waiting = value?.approvals.filter(({ status }) => status === "pending").reverse();
  const decided = value?.approvals.filter(({ status }) => status !== "pending").slice(0, DECIDED_SHOWN);
  return (
    <Section title={t("queue.title")} hint={t("queue.hint")}>
      <ProblemNote problem={problem} />
      {waiting?.length === 0 && <EmptyCard icon={Inbox} text={t("queue.empty")} />}
      {waiting?.map((one) => (
        <ApprovalCard key={one.id} approval={one} origin={<Origin names={names} of={one} at={one.createdAt} />} />
      ))}
      {!!decided?.length && (
        <Disclosure class="as-table" summary={t("queue.decided")}>
          <ul class="card rows">
            {decided.map((one) => (
              <li key={one.id} class="row record">
                <div>
                  <code class="call truncate">
                    {one.tool} <span>{preview(one.input)}</span>
                  </code>
                  <p class="hint">
                    <Origin names={names} of={one} at={one.createdAt} />
                  </p>
                </div>
                <Badge tone={TONES[one.status]}>{t(`approval.${one.status}`)}</Badge>
              </li>
            ))}
          </ul>
        </Disclosure>
      )}
    </Section>
  );
}
