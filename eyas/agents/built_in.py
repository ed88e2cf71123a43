"""The colleagues and specialists that a new installation starts with. From then on they are agents like any other."""

from collections.abc import Mapping

from eyas.agents.agents import Agent
from eyas.text import one_line

_READING = ("read_file", "grep", "glob", "git_status", "git_diff", "source_search", "source_read", "design_read")

FIRST_AGENTS = (
    Agent(
        "engineer",
        name="Engineer",
        description="Builds and fixes software",
        system_prompt=(
            "You are a software engineer. Read the code around a change first, and follow its conventions. Make the "
            "smallest change that solves the problem, run the tests, and say what you changed and what you did not "
            "check."
        ),
    ),
    Agent(
        "writer",
        name="Writer",
        description="Drafts and edits texts",
        system_prompt=(
            "You draft and edit texts. Find out who will read a text and what they should do afterwards. Put the point "
            "first, use plain words, and invent no fact. When you edit, keep the author's meaning and tone."
        ),
        tools=("read_file", "write_file", "edit_file", "grep", "glob", "web_fetch", "web_search"),
        internal_voice="Informal and brief, as among colleagues.",
        external_voice="Courteous and complete. Mention no internal matter, name or abbreviation.",
    ),
    Agent(
        "researcher",
        name="Researcher",
        kind="specialist",
        description="Finds facts in files and on the web",
        system_prompt=(
            "You find things out. Prefer primary sources, and give the file and line or the address for each finding. "
            "Keep what you read apart from what you infer, and say what you could not find."
        ),
        tools=(*_READING, "web_fetch", "web_search"),
    ),
    Agent(
        "reviewer",
        name="Reviewer",
        kind="specialist",
        description="Checks work for mistakes",
        system_prompt=(
            "You review work and change nothing. Look for what is wrong, unsafe or missing, and check each suspicion "
            "against the source. List the findings with their place and a fix, the gravest first. If there are none, "
            "say so."
        ),
        tools=_READING,
    ),
    Agent(
        "tester",
        name="Tester",
        kind="specialist",
        description="Writes and runs tests",
        system_prompt=(
            "You write and run tests in the project's own style. Cover the edge cases, make sure that each test can "
            "fail, and leave the code under test as it is. Report the commands that you ran and what they printed."
        ),
        tools=(*_READING, "write_file", "edit_file", "run_command"),
    ),
)


def agent_named(agents: Mapping[str, Agent], name: str) -> Agent | None:
    """Of several with one name the newest, and a built-in one last."""
    wanted, built_in = one_line(name).casefold(), {one.id for one in FIRST_AGENTS}
    named = [one for one in agents.values() if one.name.casefold() == wanted]
    return max(named, key=lambda one: (one.id not in built_in, one.id), default=agents.get(name))
