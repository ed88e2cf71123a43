"""Short ways to build a supervisor and to ask it things."""

from actors.runtime import SHUTDOWN, Address
from actors.runtime.supervision import DeleteChild, RestartChild, WhichChildren
from supervisors.generic import Flags, Strategy, supervisor_spec
from tests.actors.runtime.kit import crash

ENDS = {"normal": lambda actor: actor.stop(), "shutdown": lambda actor: actor.stop(SHUTDOWN), "abnormal": crash}


def supervisor(*children, name="sup", strategy="one_for_one", **flags):
    return supervisor_spec(Address(name), Flags(Strategy(strategy), **flags), children)


async def which(spec):
    states = await spec.address.call(WhichChildren, timeout=60)
    return {s.name: "running" if s.running else "restarting" if s.restarting else "stopped" for s in states}


async def restart_child(spec, name):
    return await spec.address.call(lambda reply: RestartChild(name, reply), timeout=60)


async def delete_child(spec, name):
    await spec.address.call(lambda reply: DeleteChild(name, reply))
