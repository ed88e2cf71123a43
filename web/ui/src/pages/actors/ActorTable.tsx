import {
  ArrowDown,
  ArrowUp,
  Box,
  ChevronRight,
  Cog,
  Globe,
  type LucideIcon,
  MessageSquare,
  Network,
  OctagonX,
  RotateCw,
  Zap,
} from "lucide-preact";
import type { ActorNode } from "../../api/types";
import { IconButton } from "../../components/Button";
import { t } from "../../i18n";
import { bytes, duration, number } from "../../i18n/format";
import { cpu, doing, type Line, type Order, ORDERS, type Sorting } from "./nodes";

const ICONS: Record<string, LucideIcon> = {
  supervisor: Network,
  conversation: MessageSquare,
  turn: Zap,
  job: Cog,
  server: Globe,
};

export type Action = "kill" | "restart";

interface Handlers {
  onOpen: (path: string) => void;
  onFold: (path: string, folded: boolean) => void;
  onAct: (action: Action, path: string) => void;
}

interface Props extends Handlers {
  lines: Line[];
  sorting: Sorting | null;
  onSort: (by: Order) => void;
}

export function ActorTable({ lines, sorting, onSort, ...handlers }: Props) {
  return (
    <div class="card table-scroll">
      <table class="actors">
        <thead>
          <tr>
            {ORDERS.map((order, index) => (
              <th
                class={index > 2 ? "align-right" : undefined}
                aria-sort={sorting?.by !== order ? undefined : sorting.descending ? "descending" : "ascending"}
              >
                <button type="button" class="plain" onClick={() => onSort(order)}>
                  {t(`actors.${order}`)}
                  {sorting?.by === order && (sorting.descending ? <ArrowDown /> : <ArrowUp />)}
                </button>
              </th>
            ))}
            <th>
              <span class="visually-hidden">{t("actors.actions")}</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {lines.map((line) => (
            <Row key={line.node.path} {...line} {...handlers} />
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function ActorStatus({ node }: { node: ActorNode }) {
  return (
    <>
      <span class={`dot ${node.status}`} /> {t(`actorStatus.${node.status}`)}
    </>
  );
}

function Row({ node, continues, folded, onOpen, onFold, onAct }: Line & Handlers) {
  const { path, process } = node;
  const Icon = ICONS[node.kind] ?? Box;
  return (
    <tr>
      <th scope="row" title={path} aria-label={path}>
        <div class={`actor-name is-${node.kind}`}>
          {continues?.map((goesOn) => (
            <span class={goesOn ? "guide through" : "guide"} />
          ))}
          <Icon />
          <button type="button" class="plain truncate" onClick={() => onOpen(path)}>
            {continues ? node.name : path.replace(/^root\//, "")}
          </button>
          {continues && node.children.length > 0 && (
            <button
              type="button"
              class="plain fold"
              aria-expanded={!folded}
              aria-label={t("actors.childrenOf", { path })}
              onClick={() => onFold(path, !folded)}
            >
              {folded && number(node.children.length)}
              <ChevronRight />
            </button>
          )}
        </div>
      </th>
      <td class="doing truncate" title={doing(node)}>
        {doing(node)}
      </td>
      <td>
        <ActorStatus node={node} />
      </td>
      <td class={node.restarts ? "align-right is-warning" : "align-right"}>
        {node.lastExit && <span class="hint">{t(`exit.${node.lastExit}`)} · </span>}
        {number(node.restarts)}
      </td>
      <td class="align-right" title={t("actors.peak", { count: number(node.mailboxPeak) })}>
        {number(node.mailbox)}
      </td>
      <td class="align-right">{cpu(process)}</td>
      <td class="align-right">{process ? bytes(process.rssBytes) : "–"}</td>
      <td class="align-right">{duration(node.uptimeMs)}</td>
      <td>
        <div class="actor-actions">
          {node.restartable && (
            <IconButton
              class="small"
              icon={RotateCw}
              label={t("actors.restartNamed", { path })}
              onClick={() => onAct("restart", path)}
            />
          )}
          {path.includes("/") && (
            <IconButton
              class="small kill"
              icon={OctagonX}
              label={t("actors.killNamed", { path })}
              onClick={() => onAct("kill", path)}
            />
          )}
        </div>
      </td>
    </tr>
  );
}
