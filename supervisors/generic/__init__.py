"""OTP's supervisor on the actor runtime. Nothing here knows of EYAS."""

from supervisors.generic.policy import AutoShutdown, Flags, Strategy
from supervisors.generic.supervisor import Supervisor, supervisor_spec

__all__ = ["AutoShutdown", "Flags", "Strategy", "Supervisor", "supervisor_spec"]
