"""OpenCode's own terminal interface. It brings its own tools, and asks the person who sits at it. It blocks."""

import json
import secrets
import sys

from msgspec.structs import replace

from eyas.clis import opencode, opencode_plugins
from eyas.clis.blueprint import Blueprint
from eyas.clis.profile import Plan, Setup, Site
from eyas.terminal import attach

OWN_SERVICE = "https://opencode.ai/zen/v1"


def setup(site: Site, plan: Plan, relay_url: str, relay_secret: str) -> Setup:
    """The key stays in the daemon. What stands in for it is good at the relay alone, and only while this runs."""
    config = opencode.model_settings(replace(site, api_key=relay_secret), plan)
    (provider,) = config["provider"].values()
    provider["options"]["baseURL"] = relay_url
    config |= {
        "permission": {"*": "ask", **dict.fromkeys(("read", "grep", "glob", "list", "todowrite", "question"), "allow")},
        # Both are model calls that nobody has asked for.
        "agent": {name: {"disable": True} for name in ("title", "summary")},
    }
    # With no shell around it, nothing could bring it back from the background.
    interface = {"keybinds": {"terminal_suspend": "none"}}
    environment = {
        **opencode.ENVIRONMENT,
        # Its commands can read this, and so it must not be the password of the turns' processes.
        "OPENCODE_SERVER_PASSWORD": secrets.token_urlsafe(24),
        "TERM": "xterm-256color",
        "COLORTERM": "truecolor",
        "NO_COLOR": "",
    }
    managed = {**opencode.settings_files(config), f"{opencode.SETTINGS}/tui.json": json.dumps(interface)}
    return Setup(arguments=("--pure",), environment=environment, managed=managed, hidden=opencode_plugins.to_hide(plan))


def command(drawn: Blueprint, terminal: str) -> list[str]:
    policy = drawn.policy and replace(drawn.policy, terminal=True)
    confined = replace(drawn, policy=policy).command(drawn.setup.arguments, log=terminal)
    return [sys.executable, "-IS", attach.__file__, terminal, *confined]
