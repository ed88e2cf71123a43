// The tree as lines of a table, in its own order or sorted.
import type { ActorNode } from "../../api/types";
import { t } from "../../i18n";
import { duration, percent } from "../../i18n/format";

/** A node with more children than this starts out folded, so that what follows it stays in sight. */
const CROWD = 50;
const WORRY = ["running", "stopped", "starting", "stopping", "stuck"];

const WEIGHTS = {
  actor: (node) => node.path,
  doing: (node) => node.handlingMs ?? -1,
  status: (node) => WORRY.indexOf(node.status),
  restarts: (node) => node.restarts,
  mailbox: (node) => node.mailbox,
  cpu: (node) => node.process?.cpuPercent ?? -1,
  memory: (node) => node.process?.rssBytes ?? -1,
  uptime: (node) => node.uptimeMs,
} satisfies Record<string, (node: ActorNode) => number | string>;

export type Order = keyof typeof WEIGHTS;
export const ORDERS = Object.keys(WEIGHTS) as Order[];

export interface Sorting {
  by: Order;
  descending: boolean;
}

export interface Line {
  node: ActorNode;
  /** In the tree: for each level above it, whether a later sibling follows there. That is where lines are drawn. */
  continues?: boolean[];
  folded?: boolean;
}

export const flatten = (node: ActorNode): ActorNode[] => [node, ...node.children.flatMap(flatten)];

export function treeLines(node: ActorNode, folds: Record<string, boolean>, continues: boolean[] = []): Line[] {
  const folded = folds[node.path] ?? node.children.length > CROWD;
  const below = (folded ? [] : node.children).flatMap((child, index, all) =>
    treeLines(child, folds, [...continues, index < all.length - 1]),
  );
  return [{ node, continues, folded }, ...below];
}

export function sortedLines(nodes: ActorNode[], { by, descending }: Sorting, containing: string): Line[] {
  const [weight, sign, part] = [WEIGHTS[by], descending ? -1 : 1, containing.trim().toLowerCase()];
  return nodes
    .filter(({ path }) => path.toLowerCase().includes(part))
    .sort((a, b) => sign * (Number(weight(a) > weight(b)) - Number(weight(a) < weight(b))))
    .map((node) => ({ node }));
}

export const cpu = (process: ActorNode["process"]) =>
  process?.cpuPercent == null ? "–" : percent(process.cpuPercent / 100);

export const handling = (node: ActorNode) => node.handling && `${node.handling} · ${duration(node.handlingMs ?? 0)}`;

export function doing(node: ActorNode): string {
  const waits = node.waitingFor && t("actors.waitingFor", { path: node.waitingFor });
  return [handling(node), waits].filter(Boolean).join(" · ");
}
