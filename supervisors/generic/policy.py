"""A supervisor's decisions, with OTP's meanings."""

import enum

from msgspec import Struct

from actors.runtime import ChildSpec, Exit, Restart


class Strategy(enum.Enum):
    ONE_FOR_ONE = "one_for_one"
    REST_FOR_ONE = "rest_for_one"
    ONE_FOR_ALL = "one_for_all"
    # OTP's simple_one_for_one: children come and go, start side by side and stop together.
    DYNAMIC = "dynamic"


class AutoShutdown(enum.Enum):
    NEVER = "never"
    ANY_SIGNIFICANT = "any_significant"
    ALL_SIGNIFICANT = "all_significant"


class Flags(Struct, frozen=True):
    strategy: Strategy = Strategy.ONE_FOR_ONE
    intensity: int = 1
    period: float = 5.0
    auto_shutdown: AutoShutdown = AutoShutdown.NEVER

    def __post_init__(self) -> None:
        if not (self.intensity >= 0 and self.period > 0):
            raise ValueError("intensity must not be negative, and period must be positive")
        if self.strategy is Strategy.DYNAMIC and self.auto_shutdown is not AutoShutdown.NEVER:
            raise ValueError("a dynamic supervisor cannot shut itself down")


def check_spec(flags: Flags, spec: ChildSpec) -> None:
    if spec.significant and flags.auto_shutdown is AutoShutdown.NEVER:
        raise ValueError(f"{spec.name}: a significant child needs auto_shutdown")


def wants_restart(restart: Restart, exit: Exit) -> bool:
    return restart is Restart.PERMANENT or (restart is Restart.TRANSIENT and not exit.clean)


def keeps_spec(strategy: Strategy, restart: Restart) -> bool:
    """Whether a child that is not running is still known by name."""
    return strategy is not Strategy.DYNAMIC and restart is not Restart.TEMPORARY


def restart_group(strategy: Strategy, names: list[str], failed: str) -> list[str]:
    match strategy:
        case Strategy.ONE_FOR_ALL:
            return names
        case Strategy.REST_FOR_ONE:
            return names[names.index(failed) :]
        case _:
            return [failed]


def recent_restarts(flags: Flags, earlier: list[float], now: float) -> list[float]:
    """The sliding window after one more restart. The supervisor gives up when it outgrows the intensity."""
    return [at for at in earlier if now - at <= flags.period] + [now]


def shuts_down(flags: Flags, ended: ChildSpec, *, significant_running: bool) -> bool:
    """Whether a child that ended by itself, and is due no restart, takes the supervisor along."""
    return ended.significant and (flags.auto_shutdown is AutoShutdown.ANY_SIGNIFICANT or not significant_running)
