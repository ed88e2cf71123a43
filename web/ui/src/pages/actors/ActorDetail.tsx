import { OctagonX, RotateCw } from "lucide-preact";
import { api } from "../../api/http";
import type { ActorNode } from "../../api/types";
import { Button } from "../../components/Button";
import { Callout } from "../../components/Callout";
import { Dialog } from "../../components/Dialog";
import { Facts } from "../../components/Facts";
import { useLoaded } from "../../components/hooks";
import { t } from "../../i18n";
import { bytes, duration, number } from "../../i18n/format";
import { Section } from "../../shell/Page";
import { type Action, ActorStatus } from "./ActorTable";
import { CrashList } from "./Crashes";
import { cpu, handling } from "./nodes";

interface Props {
  path: string;
  /** Absent once it has ended. */
  node?: ActorNode;
  onOpen: (path: string | null) => void;
  onAct: (action: Action) => void;
}

export function ActorDetail({ path, node, onOpen, onAct }: Props) {
  const crashes = useLoaded(() => api.get("/admin/crashes", { query: { path, limit: 5 } }), [path, node?.restarts]);
  const reports = crashes.value?.reports ?? [];
  return (
    <Dialog title={node?.name ?? path} drawer onClose={() => onOpen(null)}>
      <div class="watch-detail">
        {node ? <Vitals node={node} onOpen={onOpen} /> : <Callout quiet>{t("actors.ended")}</Callout>}
        {node && path.includes("/") && (
          <div class="actor-actions">
            {node.restartable && (
              <Button icon={RotateCw} onClick={() => onAct("restart")}>
                {t("actors.restart")}
              </Button>
            )}
            <Button icon={OctagonX} onClick={() => onAct("kill")}>
              {t("actors.kill")}
            </Button>
          </div>
        )}
        {reports.length > 0 && (
          <Section title={t("crashes.title")}>
            <CrashList reports={reports} />
          </Section>
        )}
      </div>
    </Dialog>
  );
}

function Vitals({ node, onOpen }: { node: ActorNode; onOpen: Props["onOpen"] }) {
  const { process, waitingFor } = node;
  const callee = waitingFor && (
    <button type="button" class="plain" onClick={() => onOpen(waitingFor)}>
      <code>{waitingFor}</code>
    </button>
  );
  return (
    <>
      <Facts
        of={[
          [t("actors.path"), <code>{node.path}</code>],
          [t("actors.status"), <ActorStatus node={node} />],
          [t("actors.uptime"), duration(node.uptimeMs)],
          [t("actors.restarts"), number(node.restarts)],
          [t("actors.lastExit"), node.lastExit && t(`exit.${node.lastExit}`)],
          [t("actors.mailbox"), `${number(node.mailbox)} · ${t("actors.peak", { count: number(node.mailboxPeak) })}`],
          [t("actors.handled"), number(node.handled)],
          [t("actors.doing"), handling(node)],
          [t("actors.callee"), callee],
          [t("actors.children"), number(node.children.length)],
        ]}
      />
      {process && (
        <Facts
          of={[
            ["PID", process.pid],
            [t("actors.processes"), number(process.processes)],
            [t("actors.cpu"), cpu(process)],
            [t("actors.cpuTime"), duration(process.cpuSeconds * 1000)],
            [t("actors.memory"), bytes(process.rssBytes)],
          ]}
        />
      )}
    </>
  );
}
