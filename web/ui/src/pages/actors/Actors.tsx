import { Lock } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import { socket } from "../../api/socket";
import type { ActorNode, Schema } from "../../api/types";
import { Button } from "../../components/Button";
import { Callout, ProblemNote } from "../../components/Callout";
import { FormDialog } from "../../components/Dialog";
import { Empty, Pending } from "../../components/Empty";
import { Totals } from "../../components/Facts";
import { Choice, SearchBox } from "../../components/Form";
import { Tabs } from "../../components/Tabs";
import { usePolled } from "../../components/usePolled";
import { t } from "../../i18n";
import { bytes, duration, number } from "../../i18n/format";
import { Column, Page, Section } from "../../shell/Page";
import { isAdmin } from "../../state/session";
import { ActorDetail } from "./ActorDetail";
import { type Action, ActorTable } from "./ActorTable";
import { Crashes } from "./Crashes";
import { cpu, flatten, type Order, sortedLines, type Sorting, treeLines } from "./nodes";

const POLL_EVERY = 1_000;
const ROWS = 150;
const WORRIES_FIRST: Sorting = { by: "status", descending: true };

export function Actors({ at }: { at?: string }) {
  const current = at === "crashes" ? "/actors/crashes" : "/actors";
  return (
    <Page title={t("actors.title")}>
      {isAdmin.value ? (
        <>
          <Tabs
            label={t("actors.title")}
            current={current}
            tabs={[
              ["/actors", t("actors.live")],
              ["/actors/crashes", t("crashes.title")],
            ]}
          />
          <Column wide>{at === "crashes" ? <Crashes /> : <LiveTree />}</Column>
        </>
      ) : (
        <Empty icon={Lock} text={t("error.forbidden")} />
      )}
    </Page>
  );
}

function LiveTree() {
  const { value, problem, reload } = usePolled(POLL_EVERY, () => api.get("/admin/actors"));
  const [asked, ask] = useState<[Action, path: string] | null>(null);
  const [opened, open] = useState<string | null>(null);
  const [sorting, setSorting] = useState<Sorting | null>(null);
  const [filter, setFilter] = useState("");
  const [folds, setFolds] = useState<Record<string, boolean>>({});
  const [shown, setShown] = useState(ROWS);
  if (!value) return <Pending problem={problem} />;

  const nodes = flatten(value.root);
  const stuck = nodes.filter(({ status }) => status === "stuck").length;
  const lines = sorting ? sortedLines(nodes, sorting, filter) : treeLines(value.root, folds);

  function arrange(next: Sorting | null, part = "") {
    setSorting(next);
    setFilter(part);
    setShown(ROWS);
  }
  const sortBy = (by: Order) =>
    arrange({ by, descending: sorting?.by === by ? !sorting.descending : by !== "actor" }, filter);

  return (
    <>
      {!socket.problem.value && <ProblemNote problem={problem} />}
      {stuck > 0 && (
        <Callout tone="danger" action={<Button onClick={() => arrange(WORRIES_FIRST)}>{t("actors.show")}</Button>}>
          {t("actors.stuck", { count: number(stuck) })}
        </Callout>
      )}
      <Overview nodes={nodes} tree={value} />
      <Section title={t("actors.tree")} hint={t("actors.hint")}>
        <div class="watch-bar">
          <Choice
            label={t("actors.view")}
            value={sorting ? "table" : "tree"}
            options={[
              ["tree", t("actors.asTree")],
              ["table", t("actors.asTable")],
            ]}
            onChange={(view) => arrange(view === "table" ? WORRIES_FIRST : null)}
          />
          <SearchBox
            label={t("actors.find")}
            value={filter}
            onQuery={(part) => arrange(sorting ?? WORRIES_FIRST, part)}
          />
        </div>
        <ActorTable
          lines={lines.slice(0, shown)}
          sorting={sorting}
          onSort={sortBy}
          onOpen={open}
          onFold={(path, folded) => setFolds({ ...folds, [path]: folded })}
          onAct={(...what) => ask(what)}
        />
        {!lines.length && <p class="hint">{t("actors.noMatch")}</p>}
        {lines.length > shown && (
          <div class="watch-bar">
            <span class="hint">{t("actors.shown", { shown: number(shown), count: number(lines.length) })}</span>
            <Button onClick={() => setShown(shown + ROWS)}>{t("actors.more")}</Button>
          </div>
        )}
      </Section>
      {opened && (
        <ActorDetail
          path={opened}
          node={nodes.find(({ path }) => path === opened)}
          onOpen={open}
          onAct={(action) => ask([action, opened])}
        />
      )}
      {asked && (
        <FormDialog
          title={t(`actors.${asked[0]}Title`)}
          action={t(`actors.${asked[0]}`)}
          destructive
          onSubmit={() => api.post(`/admin/actors/${asked[0]}`, { body: { path: asked[1] } }).then(reload)}
          onClose={() => ask(null)}
        >
          <code>{asked[1]}</code>
          <p>{t(`actors.${asked[0]}Text`)}</p>
        </FormDialog>
      )}
    </>
  );
}

function Overview({ nodes, tree: { root, daemon } }: { nodes: ActorNode[]; tree: Schema["ActorTree"] }) {
  const sum = (of: (node: ActorNode) => number) => nodes.reduce((total, node) => total + of(node), 0);
  const memory = sum((node) => node.process?.rssBytes ?? 0);
  return (
    <Totals
      of={[
        [t("actors.title"), number(nodes.length)],
        [t("actors.turns"), number(sum((node) => Number(node.kind === "turn")))],
        [t("actors.daemonCpu"), cpu(daemon)],
        [t("actors.daemonMemory"), bytes(daemon.rssBytes)],
        [t("actors.processMemory"), memory ? bytes(memory) : "–"],
        [t("actors.uptime"), duration(root.uptimeMs)],
      ]}
    />
  );
}
