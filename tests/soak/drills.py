"""Fixed scenes, each of which leans on a protection. With it the checker is silent, and without it it must speak."""

import random
from contextlib import suppress

from tests.fakes.agent import run
from tests.fakes.provider import CUT, Gate
from tests.harness import Api, eventually
from tests.soak import load
from tests.soak.audit import Audit
from tests.soak.client import Client, Watched
from tests.soak.faults import full_disk
from tests.soak.links import Refused, SocketLink, SseLink
from tests.soak.stage import COMMANDS

_dice = random.Random(0)


def send_on_a_full_disk(client):
    content, _ = load.chat(client.stage, _dice)
    with full_disk(client.stage), suppress(Refused):
        SseLink.send(client.api, client.id, {"content": content}).close()
        client.turns.append(Watched(content))


def send_again(client):
    client.follow(client.send(*load.planned(client.stage), misses_acknowledgement=True))


def queue_and_steer(client):
    client.send(*load.planned(client.stage, gate := Gate()))
    gate.wait_until_reached()
    for steers in (False, False, True):
        client.send(*load.planned(client.stage), SocketLink, steers)
    gate.open()
    for turn in client.turns:
        client.follow(turn)


def come_back(client):
    turn = client.send(*load.planned(client.stage, gate := Gate()))
    for event_id, frames in turn.link:
        turn.hear(event_id, frames)
        if turn.text:
            break
    client.hang_up()
    gate.open()
    client.follow(turn)


def resume(client):
    turn = client.send(*load.planned(client.stage, [load.command(client.stage, _dice)], CUT))
    load.start_over(client, client.follow(turn))


def reject(client):
    client.follow(client.send(*load.guarded(client.stage, _dice)))
    client.decide(approves=False)


def stop_a_command(client):
    stage = client.stage
    quick = [run(f"{COMMANDS[0]} {stage.name('effect')} 0") for _ in range(3)]
    turn = client.send(*load.planned(stage, quick, [run(f"{COMMANDS[0]} {(last := stage.name('effect'))} 600")]))
    eventually(lambda: last in stage.effects())
    client.ask("POST", f"{client.path}/stop")
    client.follow(turn)


def delete(client):
    other = Client(client.stage, client.api)
    other.follow(other.send(*load.planned(client.stage)))
    other.ask("DELETE", other.path)


# By the name of its removal: the drill, and what the checker must then report. Those of a group share a daemon.
GROUPS = (
    {
        "write_before_acknowledging": (send_on_a_full_disk, {"message lost"}),
        "saving_of_replies": (send_again, {"no ending", "ending differs"}),
    },
    {
        "the_gate": (reject, {"effect unasked", "no gate decision"}),
        "keys_of_messages": (send_again, {"message doubled"}),
        "single_ending": (send_again, {"two endings"}),
        "foreign_keys": (delete, {"database damaged"}),
        "ending_of_tasks": (queue_and_steer, {"task left"}),
    },
    {
        "order_of_the_queue": (queue_and_steer, {"out of order"}),
        "event_ids": (come_back, {"text differs"}),
        "memory_of_effects": (resume, {"effect repeated"}),
        "handling_of_failures": (resume, {"crash"}),
        "ending_of_processes": (stop_a_command, {"process left", "descriptor left"}),
    },
)


def play(stage, protections, audit):
    with Api(stage.daemon.url, stage.token) as api:
        clients = []
        for drill in dict.fromkeys(drill for drill, _ in protections.values()):
            clients.append(Client(stage, api))
            drill(clients[-1])
    audit.check(clients)


def undisturbed_work(stage, audit):
    """Each kind of work gets done when nothing is in its way, or a campaign could pass by failing every turn."""
    with Api(stage.daemon.url, stage.token) as api:
        clients = []
        for provider, works in load.WORK.items():
            for work in dict.fromkeys(works):
                clients.append(client := Client(stage, api, provider))
                before = stage.effects().total()
                client.follow(client.send(*work(stage, _dice)))
                client.decide(approves=True)
                outcome = client.ask("GET", client.path)["messages"][-1]["turnMeta"]["outcome"]
                if outcome != "completed" or (stage.effects().total() == before) != (work is load.chat):
                    stage.report("work undone", f"{work.__name__} ended as {outcome} in {client.id}")
    audit.check(clients)


def with_every_protection(stage):
    audit = Audit(stage)
    undisturbed_work(stage, audit)
    play(stage, {name: drill for group in GROUPS for name, drill in group.items()}, audit)
    audit.stop_daemon()
