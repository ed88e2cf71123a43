"""From whatever the SDK and the network raise to a cause that a person can read."""

from collections.abc import Callable
from typing import TypeAlias

import httpx2
from mcp.client.oauth import AuthorizationRequiredError, OAuthError
from mcp.shared.exceptions import ConnectionClosedError, MCPError, SessionNotFoundError

from eyas.mcp.inventory import McpFailure
from eyas.privacy.clipping import clipped

MAX_MESSAGE_BYTES = 16 * 2**20
TOO_LARGE = "The server's answer is over the limit of 16 MiB."
# Outside the range that JSON-RPC reserves.
TOO_LARGE_CODE = -31413

# Ends the connection, for that cause.
Lose: TypeAlias = Callable[[McpFailure], None]


class HttpFailure(httpx2.RequestError):
    """The SDK fails only the one request for an error of this kind."""

    def __init__(self, failure: McpFailure) -> None:
        super().__init__(failure.detail)
        self.failure = failure


def explained(error: BaseException) -> McpFailure:
    match error:
        case McpFailure():
            return error
        case BaseExceptionGroup():
            return explained(error.exceptions[0])
        case HttpFailure():
            return error.failure
        case AuthorizationRequiredError():
            return McpFailure("mcp_sign_in", "The server wants an admin to sign in, under MCP servers.")
        case OAuthError():
            return McpFailure("mcp_sign_in_failed", clipped(str(error), 500))
        case SessionNotFoundError():
            return McpFailure("mcp_session_lost", "The server has forgotten the session.")
        case ConnectionClosedError() if error.__cause__ is not None:
            return explained(error.__cause__)
        case MCPError() if error.code == TOO_LARGE_CODE or error.message.startswith("SSE stream failed"):
            return McpFailure("mcp_too_large", TOO_LARGE, may_have_run=True)
        case ConnectionClosedError():
            return McpFailure("mcp_connection_lost", "The connection ended before the answer.", may_have_run=True)
        case MCPError():
            return McpFailure(
                "mcp_error", f"The server answered with error {error.code}: {clipped(error.message, 2000)}"
            )
        case httpx2.ConnectError() | httpx2.ConnectTimeout():
            return McpFailure("mcp_unreachable", f"The server cannot be reached: {error or 'no answer'}.")
        case httpx2.HTTPStatusError():
            return McpFailure("mcp_http_error", f"The server answered with HTTP {error.response.status_code}.")
        case httpx2.RequestError():
            return McpFailure(
                "mcp_connection_lost", f"The connection broke ({type(error).__name__}).", may_have_run=True
            )
        case _:
            # Its message could quote anything.
            detail = f"The server's answer does not follow the protocol ({type(error).__name__})."
            return McpFailure("mcp_protocol", detail, may_have_run=True)
