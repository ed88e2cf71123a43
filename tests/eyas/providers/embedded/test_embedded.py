import os
import shutil
import signal

import psutil
import pytest

from eyas.providers.embedded.choice import FALLBACK, LARGE, SMALL, Choice, choose, choose_for_this_machine
from tests.fakes.hub import FakeHub
from tests.harness import TEST_MODEL, Daemon, eventually

MODEL_NODE = "root/backends/embedded/model"
QUESTION = "What is the capital of France?"


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    """The test model, fetched by name and converted by the daemon."""
    with Daemon(tmp_path_factory.mktemp("convert"), EYAS_EMBEDDED_MODEL=TEST_MODEL) as daemon:
        result = daemon.run("chat", QUESTION)
        assert result.returncode == 0 and "Paris" in result.stdout and "Converting" in result.stderr, result
        (file,) = (daemon.home / "data" / "models").iterdir()
        return file


def is_gone(pid):
    return not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize(
    "gibibytes, cores, expected",
    [
        (2, 8, Choice(FALLBACK)),
        (3.8, 4, Choice(SMALL, FALLBACK)),
        (24, 2, Choice(SMALL, FALLBACK)),
        (7.6, 4, Choice(LARGE, FALLBACK)),
    ],
)
def test_the_default_follows_memory_and_cores(gibibytes, cores, expected):
    assert choose(None, int(gibibytes * 2**30), cores) == expected
    assert choose("mine.gguf", int(gibibytes * 2**30), cores) == Choice("mine.gguf")


def test_a_gguf_file_answers_from_a_supervised_process_that_dies_with_the_daemon(tmp_path, converted):
    with Daemon(tmp_path, EYAS_EMBEDDED_MODEL=str(converted)) as daemon:
        api = daemon.api
        assert MODEL_NODE not in api.actors()
        turn = api.turn(api.new_conversation(), QUESTION)
        assert "Paris" in turn.text and turn.meta["provider"] == "embedded"
        assert sum(turn.meta["usage"][kind] for kind in ("inputTokens", "cacheReadTokens")) < 40

        process = api.actors()[MODEL_NODE]["process"]
        assert process["rssBytes"] > 100 * 2**20
        assert "EYAS_SETUP_PASSWORD" not in psutil.Process(process["pid"]).environ()
        os.kill(process["pid"], signal.SIGKILL)
        eventually(lambda: MODEL_NODE not in api.actors())
        assert "Paris" in api.turn(api.new_conversation(), QUESTION).text

        family = [child.pid for child in psutil.Process(daemon.process.pid).children(recursive=True)]
        assert len(family) == 2
        daemon.kill()
        eventually(lambda: all(is_gone(pid) for pid in family))


def test_it_is_unloaded_when_idle_and_loaded_again(tmp_path, converted):
    with Daemon(tmp_path, "model.embedded.unloadAfterMs: 1", EYAS_EMBEDDED_MODEL=str(converted)) as daemon:
        for _ in range(2):
            assert "Paris" in daemon.api.turn(daemon.api.new_conversation(), QUESTION).text
            eventually(lambda: not psutil.Process(daemon.process.pid).children())


def test_a_refused_download_falls_back_with_progress_and_says_so(tmp_path, converted):
    if choose_for_this_machine(None).fallback is None:
        pytest.skip("with this little memory, the fallback is the default")
    with FakeHub({FALLBACK: {"small-q8_0.gguf": converted}}) as hub:
        settings = {"EYAS_EMBEDDED_MODEL": None, "HF_ENDPOINT": hub.url, "HF_HOME": str(tmp_path / "hub")}
        with Daemon(tmp_path, **settings) as daemon:
            turn = daemon.api.turn(daemon.api.new_conversation(), QUESTION)
    notices = {notice["code"]: notice for notice in turn.of("notice")}
    assert notices["embedded_download"]["totalBytes"] == converted.stat().st_size
    assert [notice["code"] for notice in turn.meta["notices"]] == ["embedded_fallback"]
    assert "Paris" in turn.text and turn.meta["model"] == "SmolLM2-360M-Instruct"
    shutil.rmtree(tmp_path / "hub")


@pytest.mark.parametrize("content, cause", [(None, "neither a path"), (b"GGUF cut off", "no complete GGUF")])
def test_a_model_that_cannot_be_had_fails_the_turn_with_the_cause(daemon, content, cause):
    if content:
        (daemon.folder / "absent.gguf").write_bytes(content)
    error = daemon.api.turn(daemon.api.new_conversation()).meta["error"]
    assert error["code"] == "embedded_unavailable" and cause in error["detail"]
