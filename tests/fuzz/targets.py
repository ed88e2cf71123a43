"""What must hold of each parser, whatever bytes it gets."""

import codecs
import functools
import io
import json
import math
import random
import re
import sqlite3
import subprocess
import tempfile
import tomllib
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from sys import modules

import msgspec

from eyas import config, json_text
from eyas.clis import toml
from eyas.coach import advice
from eyas.conversations import plans
from eyas.conversations.blocks import Text
from eyas.designs import markup
from eyas.errors import Refusal, StartError
from eyas.mcp import schemas, servers, written
from eyas.memory import capture
from eyas.privacy import scan
from eyas.privacy.policy import Policy
from eyas.providers import failures
from eyas.providers.http import parsing
from eyas.providers.wire import adapter_for, framing, reader, stops, think_tags
from eyas.racing import review
from eyas.skills import document, library, uploads
from eyas.sources import terms
from eyas.teams import proposal
from eyas.tools import commands, search_globs
from eyas.tools.tool import ToolError
from tests.fakes import streams, wire
from tests.fakes.mcp_server import FORM
from tests.fakes.plans import PLANNED, skill_text

JSON_WORDS = (
    "null",
    "true",
    "[]",
    "{}",
    "-1",
    "1e308",
    "9" * 18,
    "9" * 20,
    "9" * 400,
    '""',
    "\\ud83d",
    "\\u0000",
    "[" * 1200,
)
SHELLS = ("/bin/bash", "/bin/sh")


@dataclass(frozen=True)
class Target:
    check: Callable[[bytes], None]
    runs: int
    # Those whose branches guide the search.
    modules: list
    seeds: list[bytes]
    words: tuple[str, ...]


TARGETS: dict[str, Target] = {}


def target(runs, guides, seeds, words=(), name=None):
    def register(check):
        encoded = [seed.encode() if isinstance(seed, str) else seed for seed in seeds]
        TARGETS[name or check.__name__] = Target(check, runs, guides, encoded, words)
        return check

    return register


def cut(whole):
    """In pieces, at places that follow from the input."""
    chance = random.Random(whole)
    places = chance.sample(range(len(whole)), min(len(whole), chance.choice((1, 3, 10, 60))))
    return [whole[start:end] for start, end in pairwise([0, *sorted(places), len(whole)]) if start < end]


def text_of(data):
    return data.decode(errors="replace")


def framed(framer, pieces):
    return [payload for piece in pieces for payload in framer.feed(piece)] + framer.flush()


_STREAMS = {
    protocol: [
        streams.whole(protocol, ["<think>a</think>", "é"], usage=(3, 4)),
        streams.whole(protocol, [], thinking=["b"], calls=[streams.Call("c", "grep", '{"pattern": "x"}')]),
        streams.error_event(protocol, "It broke"),
    ]
    for protocol in streams.PROTOCOLS
}


@target(
    150_000,
    [framing],
    [
        b"data: {}\n\ndata: [DONE]\n\n",
        b": hi\r\n\r\nevent: error\rdata: a\rdata: b\r\r",
        _STREAMS["anthropic"][0][:900],
    ],
    ("data: {", "event: ", "\r\n", "\n\n", "\ufeff", "event: content_block_delta\n", "data: [DONE]", "error"),
)
def sse(data):
    """Any split gives the same events, and the quick way gives those of the general one."""

    def trimmed(payloads):
        return [payload.strip() for payload in payloads]

    whole = trimmed(framed(framing.ServerSentEvents(), [data]))
    assert trimmed(framed(framing.ServerSentEvents(), cut(data))) == whole
    events = re.sub(rb"\r\n?", b"\n", data).split(b"\n\n")
    assert trimmed(filter(None, map(framing._payload, events))) == whole


@target(100_000, [framing], [b'{"a": 1}\n\n {}\r\n{', _STREAMS["ollama"][0]], ("\n", "\r\n"))
def json_lines(data):
    """Any split gives the lines that are not blank."""
    assert framed(framing.Lines(), cut(data)) == [line for line in data.split(b"\n") if line.strip()]


_HEAD = b"HTTP/1.1 200 OK\r\n"
_CHUNKED = _HEAD + b"Transfer-Encoding: chunked\r\n\r\n"


@target(
    100_000,
    [parsing],
    [
        _CHUNKED + b"3;a=b\r\nabc\r\nA \r\n0123456789\r\n0\r\nTrailer: 1\r\n\r\n",
        b"HTTP/1.1 100 Continue\r\n\r\n" + _HEAD + b"Content-Length: 2\r\nConnection: close\r\n\r\nab",
        b"HTTP/1.0 502 Bad\nServer: a\n\nuntil the end",
    ],
    (_HEAD.decode(), "Transfer-Encoding: chunked\r\n", "Content-Length: 1\r\n", "0\r\n\r\n", "101", "204", "f" * 17),
)
def http_response(data):
    """Any split gives the same status, content and verdict. Any content comes back from any chunks."""

    def parsed(pieces):
        parser, content = parsing.ResponseParser(), b""
        for piece in pieces:
            content += b"" if parser.fault else parser.feed(piece)
        return parser.status, content, parser.is_complete, bool(parser.fault)

    assert parsed(cut(data)) == parsed([data])
    chunks = b"".join(b"%x\r\n%b\r\n" % (len(piece), piece) for piece in cut(data))
    assert parsed(cut(_CHUNKED + chunks + b"0\r\n\r\n")) == (200, data, True, False)


@target(
    100_000,
    [think_tags],
    ["<think>a<b</think>\n\nc", " \n<think>", "<thin", "a<think>b</think>", " " * 250 + "<think>a</think>b"],
    ("<think>", "</think>", "</thi", " " * 100),
)
def think(data):
    """Any split parts thought from answer alike, and an answer that opens with no tag is untouched."""

    def parted(pieces):
        said, thought = [], []
        tags = think_tags.ThinkTags(said.append, thought.append)
        for piece in pieces:
            tags.feed(piece)
        tags.flush()
        return "".join(said), "".join(thought)

    text = text_of(data)
    assert parted(cut(text)) == parted([text])
    assert text.lstrip().startswith("<think>") or parted([text]) == (text, "")


@target(60_000, [stops], ["ab|bc|xabcx", "aab||aaab"], ("|",))
def stop_sequences(data):
    """Any split gives the same text, which holds no sequence."""
    *sequences, text = text_of(data).split("|", 3)

    def passed(pieces):
        stopper = stops.StopSequences(sequences)
        events = [event for piece in pieces for event in stopper.filter([Text(piece)])] + stopper.flush()
        return "".join(event.text for event in events), stopper.reached

    assert passed(cut(text)) == (whole := passed([text]))
    assert text.startswith(whole[0]) and not any(sequence and sequence in whole[0] for sequence in sequences)


def _stream(protocol, data):
    """It raises nothing, ends in one way, gives the same however it is split, and all of that can be stored."""

    def heard(pieces):
        one = wire.read(protocol, pieces)
        msgspec.json.encode(one.blocks)
        assert (one.stop_reason is None) != (one.error is None)
        assert all(0 <= count < 2**40 for count in (msgspec.structs.astuple(one.usage) if one.usage else ()))
        assert one.cost is None or (math.isfinite(one.cost.usd) and one.cost.usd >= 0)
        calls = [(call.name, call.input) for call in one.calls]
        return one.text, one.thinking, calls, one.stop_reason, one.error and one.error[:2]

    assert heard(cut(data)) == heard([data])


for _protocol, _seeds in _STREAMS.items():
    _own = modules[type(adapter_for(wire.endpoint(_protocol)).reader(streams.MODEL)).__module__]
    _keys = {*re.findall(r'"\w+": ?', b"".join(_seeds).decode()), '"cost": 1, '}
    _register = target(25_000, [_own, reader], _seeds, (*sorted(_keys), *JSON_WORDS), f"{_protocol}_stream")
    _register(functools.partial(_stream, _protocol))


@target(
    40_000,
    [failures],
    ['Wed, 21 Oct 2026 07:28:00 GMT\n{"error": {"message": "No"}}', '1.5\n[{"retryDelay": "3s"}]'],
    (*JSON_WORDS, '{"error":', " +9999", "²"),
)
def provider_error(data):
    """Whatever a server refuses with becomes an error that can be stored, with a wait that can be slept."""
    header, _, body = data.partition(b"\n")
    error = failures.from_response(429, {"retry-after": header.decode("latin-1")}, body)
    msgspec.json.encode(error.as_turn_error())
    assert 0 <= (failures.retry_wait(error, 1) or 0) <= failures.LONGEST_WAIT


def _words_by(shell, command):
    """What the shell would pass to the program. With no PATH, a command that slipped through finds none."""
    script = f"show() {{ for word; do printf '%s\\0' \"$word\"; done; }}; show {command}"
    ran = subprocess.run([shell, "-c", script], env={"PATH": "/absent"}, cwd="/usr", input=b"", capture_output=True)
    return ran.returncode, ran.stderr, ran.stdout.decode().split("\0")[:-1]


@target(
    25_000,
    [commands],
    ["git log -1 'a b'", 'npm "run" te\\ st', "a=1 b", "git status; b", "python3 -m pytest", "git diff -- é"],
    (
        *[
            ";",
            "&",
            "|",
            "$",
            "`",
            "(",
            ")",
            "{",
            "}",
            "<",
            ">",
            "*",
            "?",
            "[",
            "]",
            "~",
            "#",
            "!",
            "\\",
            "'",
            '"',
            "=",
            "%",
            ",",
            "@",
        ],
        "\n",
        "\t",
        "\xa0",
        "$'",
        "git ",
        "sh ",
        "-c ",
    ),
)
def command(data):
    """A rule matches only a command whose words the real shells read as we do."""
    line = text_of(data[:80])
    commands.as_green_git(line)
    if (words := commands.split_plain(line)) is None:
        assert not commands.matches_prefix(line, line)
        return
    # A shell takes a millisecond, so it is asked once for each shape of line.
    shape = re.sub(r"[A-Za-z0-9]+", "a", line)
    if shape not in _shapes:
        _shapes.add(shape)
        for shell in SHELLS:
            assert _words_by(shell, line) == (0, b"", words), (shell, words, _words_by(shell, line))
    with suppress(Refusal):
        prefix = commands.check_prefix(line)
        assert commands.split_plain(prefix) == commands.split_plain(line.strip())
        assert commands.matches_prefix(f"{prefix} more", prefix)
        assert not any(commands.matches_prefix(prefix + tail, prefix) for tail in ("x", "; b", " && b", "\nb", " $(b)"))


_shapes = set()


@target(60_000, [json_text], ["a\\ud83d", "\\ud83d\\ude00\\\\ud83d\\udE00"], ("\\ud83d", "\\ude00", "\\\\", "\\uD800"))
def half_pairs(data):
    """A JSON string reads as it does in Python, but for the halves."""
    quoted = b'"%b"' % data
    with suppress(json.JSONDecodeError, UnicodeDecodeError):
        meant = re.sub("[\ud800-\udfff]", "\ufffd", json.loads(quoted.decode()))
        assert msgspec.json.decode(json_text.without_half_pairs(quoted)) == meant


@target(
    30_000,
    [json_text, plans, proposal, review, capture, advice],
    [
        PLANNED,
        '{"phases": [{"name": "A", "parallel": true, "members": [{"agent": "B", "task": "C", "prompt": "D"}]}]}',
        '<think>{</think>{"vote": "A", "quality": 4, "comment": "E", "insights": ["F"]}',
        '{"facts": [{"text": "Amounts are in cents", "title": "Money", "replaces": 1, "scope": "project"}]}',
    ],
    (*JSON_WORDS, "NaN", "```", "<think>"),
)
def model_answers(data):
    """Whatever a model writes for a plan, a team, a vote, a memory or a prompt, what is read can be stored."""
    text = text_of(data)
    read = plans.read(text), proposal.read(text, {}), review.read(text, ["a", "b"], "b"), capture.facts_in(text, [])
    msgspec.json.encode([read, advice.read(text, "agent")])


@target(
    15_000,
    [document],
    [
        skill_text(),
        '---\r\ndescription: >\r\n  a\r\ntrigger_patterns:\r\n  - "\\b/a+/"\r\n...\r\nb',
        "---\n".encode("utf-16"),
    ],
    ("---\n", ": ", "- ", "&a ", "*a", "!!", "? ", '"\\U', "\\ud83d", "%YAML ", "[" * 600),
)
def skill(data):
    """It is refused with a line of the file, or can be stored."""
    try:
        msgspec.json.encode(document.parse(document.decoded(data), "name"))
    except Refusal as refusal:
        msgspec.json.encode(refusal.body())
        assert 1 <= refusal.values["line"] <= len(data) + 1


def _zipped(method):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in {"a/SKILL.md": skill_text(), "a/b/c.txt": "c", "a/d": "d"}.items():
            archive.writestr(zipfile.ZipInfo(name), text, method)
    return content.getvalue()


@target(
    10_000,
    [uploads, library],
    list(map(_zipped, (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA))),
    ("../", "a/b", "/", "\\"),
)
def skill_archive(data):
    """It is refused and leaves nothing, or is unpacked into its own folder alone."""
    with tempfile.TemporaryDirectory() as folder:
        (root := Path(folder, "skills")).mkdir()
        try:
            made = [root / uploads.add_upload(root, "a.zip", data)]
        except Refusal as refusal:
            assert refusal.status < 500
            made = []
        assert list(root.iterdir()) == made and list(Path(folder).iterdir()) == [root]


@target(
    30_000,
    [written, servers],
    [
        '```json\n"mcpServers": {"a": {"command": "b -c \'d\'", "args": [1], "env": {"E": "${F:-g}"},}} // h\n```',
        '[{"name": "a", "type": "streamable-http", "url": "http://localhost:1/",'
        ' "headers": {"b": "c"}, "disabled": false}]',
    ],
    (*JSON_WORDS, "${", '"command":', '"url":', '"cwd":', '"args":', '"oauthClient":', "/*", "''", "[::"),
)
def pasted_servers(data):
    """A block is refused, or gives servers that can be stored."""
    with suppress(Refusal):
        msgspec.json.encode(written.pasted(text_of(data), "/home/a"))


@target(
    6_000,
    [config, written],
    [
        "server:\n  port: 010\n  trustedProxies: [127.0.0.0/8]\nmodel.pricing: {a.b: {input: 1, output: 2.5}}\n",
        "servers:\n  a: &a {command: b, args: [c, 1.10]}\n  d: {<<: *a, enabled: no}\n",
        codecs.BOM_UTF16_LE + "log.level: debug".encode("utf-16-le"),
    ],
    ("!!int ", "!!float ", "!!bool ", "!!timestamp ", "!!binary ", "!!set ", "2030-13-01", "? ", "*a", "~", ".nan"),
)
def settings_files(data):
    """`local.yaml` loads or stops the start in one line, and `mcp.yaml` never stops it."""
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(data)
        with suppress(StartError):
            config.load_config(Path(file.name), {})
        msgspec.json.encode(written.from_file(Path(file.name), {}))


@target(
    40_000,
    [schemas],
    [
        json.dumps(FORM),
        '{"$defs": {"a": {"type": ["string", "null"], "pattern": "("}}, "properties": {"b": {"$ref": "#/$defs/a"}},'
        ' "allOf": [{"required": ["b"]}], "anyOf": [{"properties": {"c": {"type": "array", "items": [{}]}}}, true]}',
    ],
    (*JSON_WORDS[:-1], '"$ref": "#"', '"enum":', '"oneOf":', '"required":', '"properties":', '"items":', '"type":'),
)
def tool_schema(data):
    """A server's schema is refused, or becomes one of an object."""
    try:
        schema = msgspec.json.decode(data, type=dict)
    except (ValueError, RecursionError):
        return
    with suppress(schemas.Hopeless):
        mended = schemas.mended(schema)
        assert json.loads(msgspec.json.encode(mended))["type"] == "object"
        schemas.without_stray_nulls({"b": None, "c": [{"d": None}]}, mended)


@target(
    10_000,
    [markup],
    ['<!doctype html><h1 id="a">b<p id=c>&#1;</h1><![CDATA[d]]><script>e</script>', '<?xml?><svg id="a"/>'],
    ("<!", "<![", "&#", "&#x", "9" * 40, "</", "<title>", "\r", "\u2028"),
)
def design(data):
    """Any markup has an outline, and a part is a piece of it."""
    text = text_of(data)
    markup.kind_of(text)
    markup.brief(" " * markup.WHOLE_UP_TO + text)
    with suppress(ToolError):
        assert ";base64," in text or markup.part(text, "a", 0) in text


@target(40_000, [search_globs], ["src/**/*.{py,md}", "[!a-c]?\\*"], ("**/", "{", "}", "[", "]", "[^", "-", "\\"))
def glob(data):
    """A pattern is refused in words for the model, or can be matched."""
    with suppress(ToolError):
        pattern = search_globs.split_glob(text_of(data[:200]))[1]
        search_globs.name_filter(pattern)
        search_globs.matcher(pattern)(b"src/a.py")


@functools.cache
def _index():
    (db := sqlite3.connect(":memory:")).execute("CREATE VIRTUAL TABLE t USING fts5(a)")
    return db


@target(30_000, [terms], ['readFile "a b" NEAR(c) d_e*'], ('"', " OR ", "^", ":", "\0"))
def search_query(data):
    """A query's words are never syntax to SQLite."""
    if words := terms.words_of(text_of(data)):
        _index().execute("SELECT * FROM t WHERE t MATCH ?", [terms.expression(words, "OR")]).fetchall()


@target(30_000, [toml], ['a"b\\c\n\x7f😀'], ('"', "\\", "\x7f", "\u2028"))
def cli_settings(data):
    """Text in a CLI's settings stays text."""
    settings = {(text := text_of(data)): {"list": [text]}}
    assert tomllib.loads(toml.dumps(settings)) == settings


@target(
    15_000,
    [module for name, module in modules.items() if name.startswith("eyas.privacy.")],
    [
        "a@example.com, +36 30 123 4567",
        "IBAN DE89 3704 0044 0532 0130 00; card 4111-1111-1111-1111",
        "SSN: 078-05-1120",
    ],
    ("٣", "²", "３", "\u200b", "\xa0", "tax id ", "account ", "tel: ", "İ"),
)
def personal_data(data):
    """Findings are in order, apart, and within the text."""
    text = text_of(data)
    edges = [edge for found in scan.scan(text, Policy()) for edge in (found.start, found.end)]
    assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])
