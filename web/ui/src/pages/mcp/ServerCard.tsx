import { Activity, Globe, LogIn, LogOut, Pencil, RefreshCw, Terminal, Trash } from "lucide-preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { api } from "../../api/http";
import { Problem } from "../../api/problem";
import type { McpServer, Schema } from "../../api/types";
import { Badge, type Tone } from "../../components/Badge";
import { Button, IconButton } from "../../components/Button";
import { Callout, ProblemNote } from "../../components/Callout";
import { DeleteDialog } from "../../components/Dialog";
import { Switch } from "../../components/Form";
import { useAction } from "../../components/hooks";
import { Link } from "../../components/Link";
import { t } from "../../i18n";
import { confirmWith, report } from "../../state/toasts";
import { legible } from "../tools/legible";
import { Inventory } from "./Inventory";
import { isWebAddress } from "./Outward";
import { ServerEditor } from "./ServerEditor";

const TONES: Record<McpServer["status"], Tone> = {
  connected: "success",
  connecting: "accent",
  error: "danger",
  needs_sign_in: "warning",
  blocked: "danger",
  disabled: "neutral",
};

export function ServerCard({ server, onChanged }: { server: McpServer; onChanged: () => Promise<void> }) {
  const { name, status, enabled, auth, inFile } = server;
  const path = { server_id: server.id };
  const [dialog, setDialog] = useState<"inventory" | "edit" | "delete" | null>(null);
  const [tested, setTested] = useState<Schema["McpTest"] | null>(null);
  const [testing, refreshing, signing] = [useAction(), useAction(), useAction()];
  const close = () => setDialog(null);
  const isIdle = status === "blocked" || !enabled;
  // A result goes once the server's state says otherwise.
  useLayoutEffect(() => setTested((last) => (last?.ok === (status === "connected") ? last : null)), [status]);

  async function test() {
    setTested(null);
    setTested(await api.post("/mcp/servers/{server_id}/test", { path }));
  }

  async function refresh() {
    await api.post("/mcp/servers/{server_id}/refresh", { path });
    await onChanged();
    confirmWith(t("mcp.refreshed", server));
  }

  async function signIn() {
    const { url } = await api.post("/mcp/servers/{server_id}/oauth/start", { path });
    if (!isWebAddress(url)) throw new Problem("mcp_sign_in_failed", { detail: url });
    location.assign(url);
  }

  const signOut = () => api.delete("/mcp/servers/{server_id}/oauth", { path }).then(onChanged);
  const setEnabled = (enabled: boolean) =>
    api.put("/mcp/servers/{server_id}", { path, body: { enabled } }).then(onChanged, report);

  const failedTest = tested?.code ? new Problem(tested.code, { detail: tested.error }) : null;
  const problem = signing.problem ?? testing.problem ?? failedTest;
  return (
    <article class={`card mcp-card ${status}`} aria-label={name}>
      <header>
        <span class="tile">{server.transport === "stdio" ? <Terminal /> : <Globe />}</span>
        <div>
          <div class="title-line">
            <strong class="truncate">{name}</strong>
            <Badge tone={TONES[status]}>{t(`mcpStatus.${status}`)}</Badge>
            <Badge>{t(`mcpTransport.${server.transport}`)}</Badge>
            {auth !== "none" && <Badge>{t(`mcpAuth.${auth}`)}</Badge>}
            {inFile && <Badge title={t("error.mcp_server_in_file")}>config/mcp.yaml</Badge>}
          </div>
          <code class="hint mcp-target">{legible(server.url ?? `${server.command} ${server.argsLine}`)}</code>
        </div>
        <Switch label={t("provider.use", server)} checked={enabled} disabled={inFile} onChange={setEnabled} />
      </header>
      <Cause server={server} />
      {!isIdle && problem?.code !== server.error?.code && <ProblemNote problem={problem} />}
      <footer>
        {status === "needs_sign_in" && (
          <Button variant="primary" icon={LogIn} busy={signing.busy} onClick={() => signing.run(signIn)}>
            {t("mcp.signIn")}
          </Button>
        )}
        {status === "connected" && (
          <Button aria-haspopup="dialog" onClick={() => setDialog("inventory")}>
            {t("mcp.counts", server)}
          </Button>
        )}
        <Button icon={Activity} disabled={isIdle} busy={testing.busy} onClick={() => testing.run(test)}>
          {t("mcp.test")}
        </Button>
        <Button
          icon={RefreshCw}
          disabled={isIdle}
          busy={refreshing.busy}
          onClick={() => refreshing.run(() => refresh().catch(report))}
        >
          {t("mcp.refresh")}
        </Button>
        {auth === "oauth" && status !== "needs_sign_in" && (
          <Button icon={LogOut} busy={signing.busy} onClick={() => signing.run(signOut)}>
            {t("mcp.signOut")}
          </Button>
        )}
        <span role="status" class={tested?.ok ? "hint is-success" : "hint is-danger"}>
          {tested && t(tested.ok ? "mcp.testPassed" : "mcp.testFailed")}
        </span>
        {!inFile && (
          <div class="mcp-changes">
            <IconButton icon={Pencil} label={t("common.editNamed", server)} onClick={() => setDialog("edit")} />
            <IconButton icon={Trash} label={t("common.deleteNamed", server)} onClick={() => setDialog("delete")} />
          </div>
        )}
      </footer>
      {dialog === "inventory" && <Inventory server={server} onClose={close} />}
      {dialog === "edit" && <ServerEditor server={server} onSaved={onChanged} onClose={close} />}
      {dialog === "delete" && (
        <DeleteDialog
          name={server.name}
          text={t("mcp.deleteText")}
          onSubmit={() => api.delete("/mcp/servers/{server_id}", { path }).then(onChanged)}
          onClose={close}
        />
      )}
    </article>
  );
}

/** Why the server, or some of its tools, cannot be used. */
function Cause({ server: { blockedReason, error, leftOut, status } }: { server: McpServer }) {
  if (blockedReason) {
    return (
      <ProblemNote problem={new Problem("memory_store_blocked", blockedReason)} quiet>
        <Link href="/import">{t("mcp.toImport")}</Link>
      </ProblemNote>
    );
  }
  if (error) {
    const problem = new Problem(error.code, { detail: `${error.detail}\n\n${error.output}`.trim() });
    return <ProblemNote problem={problem} tone={status === "needs_sign_in" ? "warning" : "danger"} quiet />;
  }
  if (!leftOut.length) return null;
  return (
    <Callout tone="warning" quiet>
      <p>{t("mcp.leftOut")}</p>
      <pre>{leftOut.map(({ tool, reason }) => legible(`${tool}: ${reason}`)).join("\n")}</pre>
    </Callout>
  );
}
