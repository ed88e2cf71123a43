"""A server on the SDK itself, over stdio, for what the 2026-07-28 revision does differently."""

from mcp import types
from mcp.server.mcpserver import Context, MCPServer

server = MCPServer("current")
READS = types.ToolAnnotations(read_only_hint=True)


@server.tool(annotations=READS)
async def grow(context: Context) -> str:
    """Adds a tool."""
    server.add_tool(lambda: "new", name="grown", description="A new one.")
    await context.notify_tools_changed()
    return "grew"


@server.tool(annotations=READS)
async def ask(context: Context) -> str | types.InputRequiredResult:
    """Asks for a city."""
    if context.input_responses:
        return f"Off to {context.input_responses['where'].content['city']}."
    schema = {"type": "object", "properties": {"city": {"type": "string"}}}
    question = types.ElicitRequest(params=types.ElicitRequestFormParams(message="Where?", requested_schema=schema))
    return types.InputRequiredResult(input_requests={"where": question})


if __name__ == "__main__":
    server.run()
