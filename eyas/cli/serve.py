"""`eyas serve`: claims the home and the port, which is quick to fail, and then runs the daemon."""

import os

from eyas.config import load_config
from eyas.home import Home
from eyas.listening import listen
from eyas.logs import configure_logs
from eyas.providers.registry import known_providers
from eyas.store.opening import open_data


def serve() -> int:
    home = Home(os.environ)
    config = load_config(home.config_file, os.environ)
    known = known_providers(os.environ)
    configure_logs(config.log.level)
    with home.claimed(), listen(config.server) as listener:
        open_data(home)
        from eyas.cli.daemon import run_daemon

        return run_daemon(config, home, known, listener)
