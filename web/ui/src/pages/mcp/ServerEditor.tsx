import { useState } from "preact/hooks";
import { api } from "../../api/http";
import { Problem } from "../../api/problem";
import type { McpServer, Schema } from "../../api/types";
import { FormDialog } from "../../components/Dialog";
import { Choice, type Entries, Field, SelectField } from "../../components/Form";
import { TextArea } from "../../components/TextArea";
import { t } from "../../i18n";
import { pairsIn, SecretPairs } from "./SecretPairs";

type Way = "command" | "url" | "paste";
type Fields = Schema["McpServerFields"];

const EXAMPLE = JSON.stringify({ mcpServers: { time: { command: "uvx", args: ["mcp-server-time"] } } }, null, 2);

interface Props {
  server?: McpServer;
  onSaved: () => Promise<void>;
  onClose: () => void;
}

export function ServerEditor({ server, onSaved, onClose }: Props) {
  const [way, setWay] = useState<Way>(server?.url ? "url" : "command");
  const ways: Way[] = server ? ["command", "url"] : ["command", "url", "paste"];

  async function save(form: Entries) {
    if (way === "paste") await addPasted(form.text("text"));
    else {
      const disabledTools = form
        .text("disabledTools")
        .split(",")
        .map((name) => name.trim())
        .filter(Boolean);
      const body = { name: form.text("name"), disabledTools, ...(way === "url" ? remote : local)(form, server) };
      if (server) await api.put("/mcp/servers/{server_id}", { path: { server_id: server.id }, body });
      else await api.post("/mcp/servers", { body });
    }
    await onSaved();
  }

  return (
    <FormDialog
      title={t(server ? "mcp.editTitle" : "mcp.addTitle")}
      action={t(server ? "common.save" : "common.add")}
      wide
      onSubmit={save}
      onClose={onClose}
    >
      <div>
        <Choice
          label={t("mcp.way")}
          value={way}
          options={ways.map((one) => [one, t(`mcpWay.${one}`)])}
          onChange={setWay}
        />
      </div>
      {way !== "paste" && (
        <Field
          label={t("common.name")}
          hint={t(server ? "mcp.renameHint" : "mcp.nameHint")}
          name="name"
          defaultValue={server?.name}
          maxLength={100}
          autocomplete="off"
          autofocus
          required
        />
      )}
      {way === "command" && <LocalFields server={server} />}
      {way === "url" && <RemoteFields server={server} />}
      {server && (
        <Field
          label={t("mcp.disabledTools")}
          hint={t("mcp.disabledToolsHint")}
          class="input mono"
          name="disabledTools"
          defaultValue={server.disabledTools.join(", ")}
          autocomplete="off"
        />
      )}
      {way === "paste" && (
        <TextArea
          label={t("mcp.block")}
          class="input mono"
          name="text"
          rows={11}
          placeholder={EXAMPLE}
          spellcheck={false}
          required
        />
      )}
      {way !== "url" && <p class="hint">{t("mcp.runsAsYou")}</p>}
    </FormDialog>
  );
}

async function addPasted(text: string): Promise<void> {
  try {
    await api.post("/mcp/servers/import", { body: { text } });
  } catch (error) {
    const problem = Problem.from(error);
    throw problem.code === "invalid_request"
      ? new Problem("mcp_block_unreadable", { detail: problem.message })
      : problem;
  }
}

function LocalFields({ server }: { server?: McpServer }) {
  return (
    <>
      <Field
        label={t("argument.command")}
        class="input mono"
        name="command"
        defaultValue={server?.command ?? ""}
        placeholder="npx"
        autocomplete="off"
        required
      />
      <Field
        label={t("mcp.arguments")}
        hint={t("mcp.argumentsHint")}
        class="input mono"
        name="args"
        defaultValue={server?.argsLine}
        placeholder='-y @modelcontextprotocol/server-filesystem "~/my files"'
        autocomplete="off"
      />
      <Field label={t("mcp.cwd")} class="input mono" name="cwd" defaultValue={server?.cwd ?? ""} autocomplete="off" />
      <SecretPairs kind="env" stored={server?.envNames} />
    </>
  );
}

function local(form: Entries, server?: McpServer): Fields {
  const line = form.text("args");
  // A text field drops the line breaks that a stored argument may have.
  const isUnchanged = line === server?.argsLine.replace(/[\r\n]/g, "");
  return {
    transport: "stdio",
    command: form.text("command"),
    args: isUnchanged ? server.args : line,
    cwd: form.text("cwd"),
    env: pairsIn(form, "env", server?.envNames),
  };
}

function RemoteFields({ server }: { server?: McpServer }) {
  const hasKey = server?.auth === "api_key";
  return (
    <>
      <div class="mcp-address">
        <Field
          label="URL"
          type="url"
          name="url"
          defaultValue={server?.url ?? ""}
          placeholder="https://example.org/mcp"
          pattern="https?://.+"
          autocomplete="off"
          required
        />
        <SelectField
          label={t("mcp.transport")}
          name="transport"
          initial={server?.transport}
          options={[
            ["http", t("mcpTransport.http")],
            ["sse", t("mcpTransport.sse")],
          ]}
        />
      </div>
      <Field
        label={t("mcp.apiKey")}
        hint={t(server?.url ? "mcp.newHostHint" : "mcp.apiKeyHint")}
        type="password"
        name="apiKey"
        placeholder={hasKey ? t("mcp.kept") : undefined}
        autocomplete="new-password"
      />
      {hasKey && (
        <label class="check">
          <input type="checkbox" name="dropKey" />
          {t("mcp.dropKey")}
        </label>
      )}
      <SecretPairs kind="headers" stored={server?.headerNames} />
      <details class="mcp-client" open={!!server?.oauthClientId}>
        <summary>{t("mcp.ownClient")}</summary>
        <div class="form">
          <p class="hint">
            {server
              ? t("mcp.redirect", { address: location.origin + server.oauthCallbackPath })
              : t("mcp.redirectLater")}
          </p>
          <Field
            label={t("mcp.clientId")}
            name="clientId"
            defaultValue={server?.oauthClientId ?? ""}
            autocomplete="off"
          />
          <Field
            label={t("mcp.clientSecret")}
            type="password"
            name="clientSecret"
            placeholder={server?.oauthClientId ? t("mcp.kept") : undefined}
            autocomplete="new-password"
          />
        </div>
      </details>
    </>
  );
}

/** A secret that is left out is kept. */
function remote(form: Entries, server?: McpServer): Fields {
  const [clientId, clientSecret] = [form.text("clientId").trim() || null, form.text("clientSecret").trim() || null];
  const keepsClient = clientId === (server?.oauthClientId ?? null) && !clientSecret;
  return {
    transport: form.text("transport") === "sse" ? "sse" : "http",
    url: form.text("url"),
    apiKey: form.text("apiKey") || (form.text("dropKey") ? null : undefined),
    headers: pairsIn(form, "headers", server?.headerNames),
    oauthClient: keepsClient ? undefined : clientId ? { clientId, clientSecret, clientMetadataUrl: null } : null,
  };
}
