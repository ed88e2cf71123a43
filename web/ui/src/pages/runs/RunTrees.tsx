import { socket } from "../../api/socket";
import { ProblemNote } from "../../components/Callout";
import { Disclosure } from "../../components/Disclosure";
import { t } from "../../i18n";
import { dollars, number } from "../../i18n/format";
import type { Thread } from "../../state/thread";
import { Branches, costOf } from "./Branches";
import { useRuns } from "./runs";

/** The current turn with all that it delegated, and the sub-conversations of every turn. */
export function RunTrees({ thread }: { thread: Thread }) {
  const runs = useRuns(thread);
  const [tree, children] = [runs.tree.value, runs.children.value];
  const isOver = !!tree?.nodes[0]?.outcome;
  return (
    <>
      {!socket.problem.value && <ProblemNote problem={runs.problem.value} />}
      {!!tree?.nodes.length && (
        <section class="workflow" aria-label={t("runs.workflow")}>
          <header class="caption">
            {t("runs.workflow")}
            {(isOver || tree.cost) && (
              <span title={t(!tree.cost ? "runs.costUnknown" : tree.costIsPartial ? "runs.costPartial" : "runs.cost")}>
                {costOf(tree.cost)}
                {tree.cost && tree.costIsPartial && " + ?"}
              </span>
            )}
          </header>
          <Branches nodes={tree.nodes} below={null} />
        </section>
      )}
      {!!tree?.conversationUsd && (
        <p class="hint" title={t("runs.totalHint")}>
          {t("runs.total", { usd: dollars(tree.conversationUsd) })}
        </p>
      )}
      {!!children?.length && (
        <Disclosure class="sub-conversations" summary={t("runs.children", { count: number(children.length) })}>
          <Branches nodes={children} below={thread.id} brief />
        </Disclosure>
      )}
    </>
  );
}
