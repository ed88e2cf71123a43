"""The fake MCP server, whose `send` leaves a line in a file: mcp_effects.py FILE"""

import sys
import time
from pathlib import Path

from tests.fakes import mcp_server


class Counting(mcp_server.Server):
    def _call(self, name, arguments, meta, send):
        if name == "send":
            with Path(sys.argv[1]).open("a") as file:
                file.write(f"{arguments['text']}\n")
            time.sleep(0.03)
        return super()._call(name, arguments, meta, send)


mcp_server.Server = Counting
mcp_server.main()
