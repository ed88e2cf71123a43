import { Box, Cog, Globe, type LucideIcon, MessageSquare, Network, OctagonX, Zap } from "lucide-preact";
import type { ActorNode } from "../../api/types";
import { IconButton } from "../../components/Button";
import { t } from "../../i18n";
import { bytes, duration, number } from "../../i18n/format";

const ICONS: Record<string, LucideIcon> = {
  supervisor: Network,
  conversation: MessageSquare,
  turn: Zap,
  job: Cog,
  server: Globe,
};

interface Props {
  root: ActorNode;
  onKill: (node: ActorNode) => void;
}

/** A node, and for each level above it whether a later sibling follows there. That is where lines are drawn. */
type Line = [node: ActorNode, continues: boolean[]];

function lines(node: ActorNode, continues: boolean[]): Line[] {
  const below = node.children.flatMap((child, index, all) => lines(child, [...continues, index < all.length - 1]));
  return [[node, continues], ...below];
}

export function ActorTable({ root, onKill }: Props) {
  return (
    <div class="card table-scroll">
      <table class="actors">
        <thead>
          <tr>
            <th>{t("actors.actor")}</th>
            <th>{t("actors.status")}</th>
            <th class="align-right">{t("actors.restarts")}</th>
            <th class="align-right">{t("actors.mailbox")}</th>
            <th class="align-right">{t("actors.memory")}</th>
            <th class="align-right">{t("actors.uptime")}</th>
            <th>
              <span class="visually-hidden">{t("actors.kill")}</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {lines(root, []).map(([node, continues]) => (
            <Row key={node.path} node={node} continues={continues} onKill={node === root ? undefined : onKill} />
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Row({ node, continues, onKill }: { node: ActorNode; continues: boolean[]; onKill?: Props["onKill"] }) {
  const Icon = ICONS[node.kind] ?? Box;
  const doing = node.waitingFor ? t("actors.waitingFor", { path: node.waitingFor }) : node.handling;
  return (
    <tr>
      <th scope="row" title={node.path} aria-label={node.path}>
        <div class={`actor-name is-${node.kind}`}>
          {continues.map((goesOn) => (
            <span class={goesOn ? "guide through" : "guide"} />
          ))}
          <Icon />
          <span class="truncate">{node.name}</span>
          {doing && <span class="hint truncate">{doing}</span>}
        </div>
      </th>
      <td>
        <span class={`dot ${node.status}`} /> {t(`actorStatus.${node.status}`)}
      </td>
      <td class={node.restarts ? "align-right is-warning" : "align-right"}>
        {node.lastExit && <span class="hint">{t(`exit.${node.lastExit}`)} · </span>}
        {number(node.restarts)}
      </td>
      <td class="align-right" title={t("actors.peak", { count: number(node.mailboxPeak) })}>
        {number(node.mailbox)}
      </td>
      <td class="align-right" title={node.process ? `PID ${node.process.pid}` : undefined}>
        {node.process ? bytes(node.process.rssBytes) : "–"}
      </td>
      <td class="align-right">{duration(node.uptimeMs)}</td>
      <td>
        {onKill && (
          <IconButton
            class="small"
            icon={OctagonX}
            label={t("actors.killNamed", { path: node.path })}
            onClick={() => onKill(node)}
          />
        )}
      </td>
    </tr>
  );
}
