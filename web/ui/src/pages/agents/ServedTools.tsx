import type { McpServer, Schema } from "../../api/types";
import { t } from "../../i18n";

interface Props {
  server: McpServer;
  tools: Schema["ToolView"][];
  chosen: string[];
  onToggle: (name: string) => void;
}

/** One MCP server's part of an agent's list. */
export function ServedTools({ server, tools, chosen, onToggle }: Props) {
  const hasAll = chosen.includes(server.allTools);
  const prefix = server.allTools.slice(0, -1);
  return (
    <fieldset class="served">
      <legend class="caption">
        {t("category.mcp")} · {server.name}
      </legend>
      <label class="check" title={server.allTools}>
        <input type="checkbox" checked={hasAll} onChange={() => onToggle(server.allTools)} />
        {t("mcp.everyTool")}
      </label>
      <div>
        {tools.map(({ name, description }) => (
          <label key={name} class="check" title={description}>
            <input
              type="checkbox"
              checked={hasAll || chosen.includes(name)}
              disabled={hasAll}
              onChange={() => onToggle(name)}
            />
            <code>{name.slice(prefix.length)}</code>
          </label>
        ))}
      </div>
    </fieldset>
  );
}
