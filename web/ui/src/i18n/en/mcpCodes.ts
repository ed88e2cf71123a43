// What the sidebar and a plain reply say of MCP.
export default {
  "mcp.title": "MCP servers",
  "notice.mcp_question": "The MCP server {server} asked you a question.",
  "notice.mcp_question_closed": "The question is closed.",
  "notice.mcp_tools_left_out": "Some tools of {server} cannot be used: {tools}.",
  "notice.mcp_unavailable": "The MCP server {server} is not connected, so its tools are missing.",
  "notice.tools_on_demand": "The model loads the {count} MCP tools as it needs them.",
};
