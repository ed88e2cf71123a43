"""Prometheus's own linter, from Debian."""

import subprocess

import pytest

from tests.fakes.agent import calling, write
from tests.fakes.provider import DONE, Response, delta, usage
from tests.real.debian import unpacked
from tests.web.test_observability import scrape

pytestmark = pytest.mark.real


def test_promtool_accepts_the_metrics(daemon, provider):
    api, provider.models = daemon.api, ['a "quoted\\ modèle']
    api.use(provider)
    api.ok("PUT", "/routing/budget", {"daily": 10})
    provider.script(Response([delta("stop", content="a"), usage(cost=0.5), DONE]), calling(write(".envrc")))
    for _ in range(2):
        api.turn(api.new_conversation(title="t"))
    text = scrape(daemon, api.ok("POST", "/api-keys", {"name": "scraper", "scopes": ["metrics"]})["key"]).text
    families = [line.split()[2] for line in text.splitlines() if line.startswith("# TYPE")]
    assert len(families) > 20 and [name for name in families if f"\n{name}" not in text] == []

    def check(metrics):
        promtool = unpacked("prometheus") / "usr/bin/promtool"
        done = subprocess.run([promtool, "check", "metrics"], input=metrics, env={}, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    assert check(text) == (0, "")
    assert check(text + "# TYPE undescribed counter\nundescribed 1\n")[0] != 0
