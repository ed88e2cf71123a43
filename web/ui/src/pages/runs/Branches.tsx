import { Ban, Check, Circle, Hand, ListChecks, LoaderCircle, type LucideIcon, X } from "lucide-preact";
import { Problem } from "../../api/problem";
import { Link } from "../../components/Link";
import { t } from "../../i18n";
import { explain, named } from "../../i18n/explain";
import { dollars, number } from "../../i18n/format";
import { findAgent, modelLabel } from "../../state/models";
import type { RunNode } from "./runs";

const LOOKS: Record<RunNode["status"], [LucideIcon, string]> = {
  pending: [Circle, "is-faint"],
  running: [LoaderCircle, "spinner"],
  completed: [Check, "is-success"],
  failed: [X, "is-danger"],
  cancelled: [Ban, "is-faint"],
  paused: [Hand, "is-warning"],
};

interface Props {
  nodes: RunNode[];
  below: string | null;
  /** Without figures and plans. */
  brief?: boolean;
}

export function Branches({ nodes, below, brief }: Props) {
  const own = nodes.filter(({ parentId }) => parentId === below);
  if (!own.length) return null;
  return (
    <ul class="branches">
      {own.map((node) => (
        <li key={node.conversationId}>
          <Run node={node} brief={brief} />
          {!brief && <Plan steps={node.plan} />}
          <Branches nodes={nodes} below={node.conversationId} brief={brief} />
        </li>
      ))}
    </ul>
  );
}

export function nameOf({ agentId, title, role }: RunNode): string {
  const agent = findAgent(agentId)?.name;
  return role ? [agent, title].filter(Boolean).join(": ") : (agent ?? t("context.assistant"));
}

export function costOf(cost: RunNode["cost"]): string {
  return cost ? `${cost.source === "estimated" ? "≈ " : ""}${dollars(cost.usd)}` : "—";
}

export function StatusIcon({ status }: { status: RunNode["status"] }) {
  const [Icon, look] = LOOKS[status];
  return <Icon class={look} />;
}

function Run({ node, brief }: { node: RunNode; brief?: boolean }) {
  const { conversationId, role, status } = node;
  const name = nameOf(node);
  return (
    <div class="run" role="group" aria-label={name}>
      <StatusIcon status={status} />
      {role ? (
        <Link class="plain truncate" href={`/conversations/${conversationId}`} title={name}>
          {name}
        </Link>
      ) : (
        <span class="truncate">{name}</span>
      )}
      <span class="hint">{t(`runStatus.${status}`)}</span>
      {brief && status === "running" && <p class="hint">{t("runs.steps", { count: number(node.steps) })}</p>}
      {!brief && <Figures node={node} />}
    </div>
  );
}

/** The lines below a run's name. */
export function Figures({ node }: { node: RunNode }) {
  const { role, status, outcome, error, tool, steps, tokens, cost, provider, model } = node;
  const figures = [
    provider && model && modelLabel({ providerId: provider, modelId: model }),
    steps && t("runs.steps", { count: number(steps) }),
    tokens !== null && t("runs.tokens", { count: number(tokens) }),
    cost && costOf(cost),
  ];
  const why = error ? explain(new Problem(error.code, error)).text : outcome && t(`outcome.${outcome}`);
  return (
    <>
      {tool && <code class="truncate">{tool}</code>}
      <p class="hint">
        {figures.filter(Boolean).map((figure) => (
          <span>{figure}</span>
        ))}
      </p>
      {role && status === "failed" && <p class="hint is-danger">{why}</p>}
    </>
  );
}

function Plan({ steps }: { steps: RunNode["plan"] }) {
  if (!steps.length) return null;
  return (
    <ul class="branches" aria-label={t("notice.cli_plan")}>
      {steps.map(({ text, status }) => (
        <li class="run plan-entry">
          <ListChecks class={status === "completed" ? "is-success" : "is-faint"} />
          <span>{text}</span>
          <span class="hint">{named("runStatus", status === "in_progress" ? "running" : status)}</span>
        </li>
      ))}
    </ul>
  );
}
