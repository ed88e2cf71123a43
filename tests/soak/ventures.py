"""Work that takes a conversation of its own: a team, a race, a background run."""

from tests.soak import load
from tests.soak.client import Client


def team(stage, api, dice, clients):
    clients.append(client := Client(stage, api))
    told = client.follow(client.send(f"/team {stage.name('goal')}")).endings[0]
    if not told["turnMeta"]["card"] or told["turnMeta"]["notices"]:
        return  # The proposal was cut short, or is not stored.
    members = [{"name": work.__name__, "task": work(stage, dice)[0]} for work in (load.tool_loop, load.mcp, load.chat)]
    phases = [{"name": "Phase", "parallel": True, "members": some} for some in (members[:2], members[2:])]
    reply = told["message"]["id"]
    client.ask("PUT", f"{client.path}/team/{reply}", {"phases": phases})
    client.ask_once("POST", f"{client.path}/cards/{reply}", {"answer": "accept"})
    client.wait_until_idle()
    client.resume()
    client.decide(approves=False)


def race(stage, api, dice, clients):
    """The racers only talk: each has a copy of the folders, where its side effects could not be counted."""
    clients.append(client := Client(stage, api, godMode=True, raceConfirmed=True, workingDirectories=[]))
    if client.follow(client.send(*load.chat(stage, dice))).outcome in load.CUT_SHORT:
        client.resume()
    client.wait_until_idle()


def background_run(stage, api, dice, clients):
    """It has to come to an end, or to a wait, with nobody resuming it."""
    clients.append(client := Client(stage, api, title="A card"))
    order = {"agentId": "engineer", "instruction": load.tool_loop(stage, dice)[0]}
    client.ask_once("POST", f"{client.path}/run", order)

    def state():
        return found if (found := client.ask("GET", client.path)["run"]["state"]) not in ("queued", "running") else None

    stage.work[f"runs {client.persist(state, f'the run in {client.id}')}"] += 1
    client.ask_once("DELETE", f"{client.path}/run")
    client.wait_until_idle()


ALL = [team, race, background_run]
