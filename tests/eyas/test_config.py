import re

import msgspec
import pytest

from eyas.config import Config, load_config
from eyas.errors import StartError
from tests.harness import ROOT

CLEAN = "server:\n  port: 4000\nmodel:\n  cli:\n    idleTimeoutMs: 5\n"


def load(tmp_path, content, **environment):
    file = tmp_path / "local.yaml"
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_config(file, environment)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.rstrip(),
        CLEAN + "log:\n# level: debug\n",
        'server.port: "4000"\nmodel:\n  cli.idleTimeoutMs: 5\n',
        "server:\n  port: 4000\nserver:\n  host: 127.0.0.1\nmodel.cli.idleTimeoutMs: 5\n",
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, content):
    config = load(tmp_path, content)
    assert config == load(tmp_path, CLEAN) and (config.server.port, config.model.cli.idle_timeout_ms) == (4000, 5)


@pytest.mark.parametrize(
    "content, named",
    [
        ("server:\n  port: 70000\n", "server.port"),
        ("server:\n  port: yes\n", "server.port"),
        ("server:\n  prot: 1\n", "server.prot"),
        ("server: 5\n", "server"),
        ("model.cli.idleTimeoutMs: 10:00\n", "model.cli.idleTimeoutMs"),
        ("model.pricing:\n  gpt-5.5: {input: .inf, output: 1}\n", "model.pricing.gpt-5.5"),
        ("log:\n  level: loud\n", "log.level"),
        ("server:\n  publicHosts: ['https://a.example']\n", "server.publicHosts"),
        ("server:\n  port: 1\n  port: 2\n", "server.port"),
        ("server:\n\tport: 1\n", "line 2: this line is indented with a tab"),
        ("server:\n  port:\xa01\n  host: a\n", "line 2: this line has a no-break space"),
        ("- 1\n", "key: value"),
        ("# für\n".encode("latin-1"), "UTF-8"),
    ],
)
def test_a_wrong_file_is_named_in_one_line(tmp_path, content, named):
    with pytest.raises(StartError, match=re.escape(named)) as error:
        load(tmp_path, content)
    assert "\n" not in str(error.value)


def test_the_environment_wins_and_an_empty_variable_is_unset(tmp_path):
    assert load(tmp_path, CLEAN, EYAS_PORT=" 5000 ", EYAS_HOST="").server == load(tmp_path, "server.port: 5000").server


def test_the_manual_lists_every_setting_and_no_other():
    def keys(section, prefix=""):
        for field in msgspec.structs.fields(section):
            if isinstance(field.default, msgspec.Struct):
                yield from keys(field.default, f"{prefix}{field.encode_name}.")
            else:
                yield prefix + field.encode_name

    settings = (ROOT / "docs" / "configuration.md").read_text().partition("## Environment")[0]
    assert sorted(re.findall(r"^\| `([\w.]+)` \|", settings, re.MULTILINE)) == sorted(keys(Config))
