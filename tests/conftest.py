import pytest
from hypothesis import settings

from tests.fakes.provider import FakeProvider
from tests.harness import Daemon

settings.register_profile("eyas", derandomize=True, deadline=None, database=None)
settings.load_profile("eyas")


@pytest.fixture
def provider():
    with FakeProvider() as fake:
        yield fake


@pytest.fixture
def daemon(tmp_path):
    """Set up, with no provider yet. No test may leave a crash or a 500 in its log."""
    with Daemon(tmp_path) as running:
        yield running
    assert '"actor_crashed"' not in running.log and '"request_failed"' not in running.log, running.log


@pytest.fixture
def api(daemon, provider):
    """The owner's client of a daemon whose default model is the fake provider's."""
    daemon.api.use(provider)
    return daemon.api


@pytest.fixture
def project(daemon):
    """A folder of the user's, in their home."""
    folder = daemon.folder / "home" / "project"
    folder.mkdir()
    return folder.resolve()


@pytest.fixture
def working(api, project):
    """A conversation that works in that folder."""
    return api.new_conversation(workingDirectories=[str(project)])
