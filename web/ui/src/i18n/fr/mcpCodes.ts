import type english from "../en/mcpCodes";

export default {
  "mcp.title": "Serveurs MCP",
  "notice.mcp_question": "Le serveur MCP {server} vous a posé une question.",
  "notice.mcp_question_closed": "La question est close.",
  "notice.mcp_tools_left_out": "Certains outils de {server} sont inutilisables : {tools}.",
  "notice.mcp_unavailable": "Le serveur MCP {server} n’est pas connecté : ses outils manquent.",
  "notice.tools_on_demand": "Le modèle charge les {count} outils MCP selon ses besoins.",
} satisfies typeof english;
