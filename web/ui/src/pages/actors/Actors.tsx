import { Lock } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { api } from "../../api/http";
import { socket } from "../../api/socket";
import type { ActorNode } from "../../api/types";
import { ProblemNote } from "../../components/Callout";
import { FormDialog } from "../../components/Dialog";
import { Empty, Loading } from "../../components/Empty";
import { useLoaded } from "../../components/hooks";
import { t } from "../../i18n";
import { bytes, duration, number } from "../../i18n/format";
import { Column, Page, Section } from "../../shell/Page";
import { isAdmin } from "../../state/session";
import { ActorTable } from "./ActorTable";

const POLL_EVERY = 1_000;

export function Actors() {
  return (
    <Page title={t("actors.title")}>
      {isAdmin.value ? <LiveTree /> : <Empty icon={Lock} text={t("error.forbidden")} />}
    </Page>
  );
}

function LiveTree() {
  const { value, problem, reload } = useLoaded(() => api.get("/admin/actors"));
  const [victim, setVictim] = useState<ActorNode | null>(null);

  useEffect(() => {
    let isAsking = false;
    const timer = setInterval(async () => {
      if (document.hidden || isAsking) return;
      isAsking = true;
      await reload();
      isAsking = false;
    }, POLL_EVERY);
    return () => clearInterval(timer);
  }, []);

  return (
    <Column wide>
      {!socket.problem.value && <ProblemNote problem={problem} />}
      {!value && !problem && <Loading />}
      {value && (
        <>
          <Totals root={value.root} />
          <Section title={t("actors.tree")} hint={t("actors.hint")}>
            <ActorTable root={value.root} onKill={setVictim} />
          </Section>
        </>
      )}
      {victim && (
        <FormDialog
          title={t("actors.killTitle")}
          action={t("actors.kill")}
          destructive
          onSubmit={() => api.post("/admin/actors/kill", { body: { path: victim.path } }).then(reload)}
          onClose={() => setVictim(null)}
        >
          <code>{victim.path}</code>
          <p>{t("actors.killText")}</p>
        </FormDialog>
      )}
    </Column>
  );
}

const flatten = (node: ActorNode): ActorNode[] => [node, ...node.children.flatMap(flatten)];

function Totals({ root }: { root: ActorNode }) {
  const nodes = flatten(root);
  const sum = (of: (node: ActorNode) => number) => nodes.reduce((total, node) => total + of(node), 0);
  const memory = sum((node) => node.process?.rssBytes ?? 0);
  const totals = [
    [t("actors.title"), number(nodes.length)],
    [t("actors.turns"), number(sum((node) => Number(node.kind === "turn")))],
    [t("actors.restarts"), number(sum((node) => node.restarts))],
    [t("actors.processMemory"), memory ? bytes(memory) : "–"],
    [t("actors.uptime"), duration(root.uptimeMs)],
  ];
  return (
    <dl class="totals">
      {totals.map(([label, value]) => (
        <div class="card">
          <dt class="hint">{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
