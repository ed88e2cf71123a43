import type english from "../en/mcpCodes";

export default {
  "mcp.title": "MCP-Server",
  "notice.mcp_question": "Der MCP-Server {server} hat dir eine Frage gestellt.",
  "notice.mcp_question_closed": "Die Frage ist abgeschlossen.",
  "notice.mcp_tools_left_out": "Einige Tools von {server} sind nicht nutzbar: {tools}.",
  "notice.mcp_unavailable": "Der MCP-Server {server} ist nicht verbunden, daher fehlen seine Tools.",
  "notice.tools_on_demand": "Das Modell lädt die {count} MCP-Tools bei Bedarf.",
} satisfies typeof english;
