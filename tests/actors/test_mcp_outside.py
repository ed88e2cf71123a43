"""What an outside call does when a part of EYAS fails under it."""

import pytest
import trio

from actors import inspection
from actors.mcp_outside import WITHHELD, OutsideHost
from actors.memory import TurnMemory
from actors.runtime.snapshot import walk
from eyas.config import Memory
from eyas.gate import gate
from eyas.mcp.serving import ToolReply
from eyas.privacy.scanner import Scanner
from eyas.security.access import Caller, Credential, User
from tests.actors.memory_kit import ADA, new_home, running_tree, write

CALLER = Caller(User(ADA, ADA, ADA, "", "user", False, ""), Credential(b"", "k", ADA, "key", "k", ("mcp",), "", None))


def broken(*_):
    raise RuntimeError


@pytest.fixture
def tree(tmp_path):
    return running_tree(new_home(tmp_path), Memory(embedding_model="none"))


async def search(context):
    return await OutsideHost(context, CALLER).call_tool("memory_search", {"query": "kiln"}, {})


async def test_a_failed_scan_withholds_the_result_and_a_failed_gate_denies(tree, monkeypatch):
    async with tree as context:
        await write(context, "The kiln is fired on Fridays.")
        assert "Fridays" in (await search(context)).text
        monkeypatch.setattr(Scanner, "findings", broken)
        assert await search(context) == ToolReply(WITHHELD, is_error=True)
        monkeypatch.setattr(gate, "_decide", broken)
        assert await search(context) == ToolReply("The call could not be checked, so it did not run.", is_error=True)


async def test_a_call_is_a_job_that_can_be_killed(tree, monkeypatch):
    async def killed(self, query):
        (job,) = [cell for cell in walk(context.root.cell) if "/jobs/mcp-memory_search-" in cell.path]
        await inspection.kill(context, job.path, ADA)
        await trio.sleep_forever()

    monkeypatch.setattr(TurnMemory, "search", killed)
    async with tree as context:
        assert await search(context) == ToolReply("The job was ended before it was done.", is_error=True)
