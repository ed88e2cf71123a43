from contextlib import closing

import pytest
from hypothesis import settings

from tests.fakes.provider import FakeProvider
from tests.forking import Forker
from tests.harness import Daemon, clean_environment

settings.register_profile("eyas", derandomize=True, deadline=None, database=None)
settings.load_profile("eyas")


@pytest.fixture(scope="session")
def forker(tmp_path_factory):
    with closing(Forker(clean_environment(tmp_path_factory.mktemp("forker")))) as running:
        yield running


@pytest.fixture(autouse=True)
def _forked_daemons(request, forker):
    is_fresh = any(map(request.node.get_closest_marker, ("real", "fresh_process")))
    Daemon.forker = None if is_fresh else forker
    yield
    Daemon.forker = None


@pytest.fixture
def provider():
    with FakeProvider() as fake:
        yield fake


@pytest.fixture
def daemon(tmp_path, request):
    """Set up, with no provider yet. No test may leave a crash or a 500 in its log."""
    config = request.node.get_closest_marker("config")
    with Daemon(tmp_path, config.args[0] if config else None) as running:
        yield running
    running.assert_nothing_crashed()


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
