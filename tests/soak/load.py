"""What the users ask for. Each side effect has a name of its own, by which it is counted."""

import time

from tests.fakes import acp_cli, claude_cli
from tests.fakes.agent import read, run, write
from tests.fakes.crew import specialist
from tests.soak.client import Client
from tests.soak.links import SocketLink, SseLink
from tests.soak.model import Plan
from tests.soak.stage import COMMANDS, MCP_TOOL

CUT_SHORT = ("interrupted", "stopped", "failed")


def planned(stage, *steps, words=6):
    """A message, and its plan."""
    name = stage.name("plan")
    plan = stage.model.plans[name] = Plan(steps, words)
    return f"Follow {name}.", plan


def command(stage, dice, program=COMMANDS[0]):
    return run(f"{program} {stage.name('effect')} {dice.choice([0, 0.05, 0.2])}")


def new_file(stage):
    return stage.project / "written" / stage.name("effect")


def chat(stage, dice):
    return planned(stage, words=dice.choice([1, 6, 20, 70]))


def tool_loop(stage, dice):
    first = [read("allowed"), command(stage, dice), write(new_file(stage))]
    return planned(stage, first, *([command(stage, dice)] for _ in range(dice.randint(0, 2))))


def guarded(stage, dice):
    return planned(stage, [command(stage, dice, COMMANDS[1])])


def mcp(stage, dice):
    return planned(stage, *([(MCP_TOOL, {"text": stage.name("effect")})] for _ in range(dice.randint(1, 3))))


def specialists(stage, dice):
    works = [tool_loop, *dice.choices([chat, mcp], k=dice.randint(0, 2))]
    return planned(stage, [specialist(work(stage, dice)[0]) for work in works])


def claude(stage, dice):
    own = ["tool", "Write", {"file_path": str(new_file(stage)), "content": "text"}]
    steps = [["say", stage.name("word")], "fork", own, ["bridged", *command(stage, dice)], ["say", "Done."]]
    return claude_cli.script(*steps), None


def grok(stage, _):
    path = str(new_file(stage))
    asks = [["call", "write", {"file_path": path, "content": "text"}], "ask"]
    return acp_cli.script(*asks, ["write", path, "text"]), None


# By provider. None is the default, which is the fake model.
WORK = {None: [chat, chat, chat, tool_loop, guarded, mcp, specialists], "claude-code": [claude], "grok-cli": [grok]}


def new_client(stage, api, dice):
    return Client(stage, api, dice.choices(list(WORK), weights=(7, 2, 1))[0])


def burst(client, dice):
    """Some messages in a row, of which the later ones wait or steer, and what a user does about their endings."""
    stage, turns = client.stage, []
    for index in range(dice.choice([1, 1, 2, 3])):
        work, by = dice.choice(WORK[client.provider]), dice.choice([SseLink, SocketLink])
        steers, misses = index > 0 and dice.random() < 0.4, dice.random() < 0.1
        turns.append(client.send(*work(stage, dice), by, steers, misses))
        stage.work.update([work.__name__, *["steering"] * steers, *["by websocket"] * (by is SocketLink)])
        time.sleep(dice.random() / 10)
    if dice.random() < 0.05:
        client.ask("POST", f"{client.path}/stop")
    for turn in turns:
        client.follow(turn, dice.choice([SseLink, SocketLink]))
    if turns[-1].outcome in CUT_SHORT and not any(turn.steers for turn in turns):
        start_over(client, turns[-1])
    client.decide(approves=dice.random() < 0.7)


def start_over(client, turn):
    """The worst that a model can do on Resume: it makes every call again."""
    if turn.plan:
        turn.plan.position = 0
    client.resume()
