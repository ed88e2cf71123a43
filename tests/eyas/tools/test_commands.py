import random
import subprocess

import pytest

from eyas.errors import Refusal
from eyas.isolation.system import find_program
from eyas.tools.commands import as_green_git, check_prefix, matches_prefix, split_plain


@pytest.mark.parametrize(
    "command", ["npm test", "  npm\ttest ", "'npm' te\"st\" -- -k 'a; $(b)' x=1", r"npm test a\;b", "npm test ü"]
)
def test_a_prefix_matches_the_same_arguments(command):
    assert matches_prefix(command, "npm test")


@pytest.mark.parametrize(
    "rest",
    [
        *("s", "; x", " && x", " || x", " | x", " &", "\nx", "\rx", " \\\nx", " > x", " < x", " 2>&1", " <(x)", " #"),
        *(" $(x)", " `x`", ' "$(x)"', ' "`x`"', " $X", " $'x'", " *", " ?", " [a]", " {a,b}", " ~", " a=~", " 'x"),
        *(" \\", " \0", "\u00a0x", " !!", " \u202ex"),
    ],
)
def test_nothing_can_be_added_to_it(rest):
    assert not matches_prefix(f"npm test{rest}", "npm test")


def test_nor_put_before_it():
    pairs = [("A=1 make", "make"), ("A=1 make", "A=1"), ("(make)", "make"), ("time make", "time"), ("make", "")]
    assert not any(matches_prefix(*pair) for pair in [*pairs, ("npm", "npm test"), ("./make", "make")])


def test_what_is_accepted_means_the_same_to_bash(tmp_path):
    chance = random.Random(7)
    pieces = [*"ab/=-é.:%" * 2, *"      ", *"''''\"\"\"\\\\\\", *";&|<>()$`*?[]{},~#!\t\n", "''", "$a", "a=", "{a,b}"]
    candidates = {"show " + "".join(chance.choices(pieces, k=chance.randint(1, 9))) for _ in range(20_000)}
    accepted = {line: words for line in sorted(candidates) if (words := split_plain(line))}
    assert len(accepted) > 1000 and len(candidates) > 3 * len(accepted)
    (tmp_path / "a").touch()
    script = "a=expanded; show() { printf '%s\\0' show \"$@\"; echo; }\n" + "\n".join(accepted)
    environment = {"PATH": "", "HOME": str(tmp_path)}
    result = subprocess.run(
        [find_program("bash")], input=script.encode(), capture_output=True, cwd=tmp_path, env=environment
    )
    assert result.stderr == b""
    assert [line.split("\0")[:-1] for line in result.stdout.decode().splitlines()] == list(accepted.values())


@pytest.mark.parametrize(
    "prefix",
    [
        *("python", "python3.11 -c", "python3 -m", "python -m timeit", "python -u", "/usr/bin/Python3", "'python'"),
        *("/bin/sh", "bash -lc", "sh /dev/stdin", "node -e", "perl5.36", "env", "env A=1", "sudo", "sudo -u x"),
        *("xargs", "timeout 5", "eval", "npx", "npx -y", "npx node", "uv run", "uv run python", "uv", "uv -q run"),
        *("npm", "npm exec", "git", "git -c a=b", "docker run x", "", " ", "''", "a; b", "A=1 make", "a" * 501),
    ],
)
def test_a_prefix_that_allows_anything_is_refused(prefix):
    with pytest.raises(Refusal) as refusal:
        check_prefix(prefix)
    assert refusal.value.values["field"] == "commandPrefix"


@pytest.mark.parametrize(
    "prefix",
    ["python -m pytest", ".venv/bin/python manage.py test", "uv run pytest", "npx tsc", "npm test", "git log", "make"],
)
def test_a_useful_one_is_cleaned(prefix):
    assert check_prefix(f" {prefix.replace(' ', '  ')}\n") == prefix


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("git status", ("git_status", {})),
        ("git --no-pager status -sb\n", ("git_status", {})),
        ("git diff", ("git_diff", {})),
        ("git diff .", ("git_diff", {"path": "."})),
        ("git diff --cached -- 'a b'", ("git_diff", {"staged": True, "path": "a b"})),
        *[(f"git diff {rest}", None) for rest in ("main", "--output=x", "--ext-diff", "-- a b", "-- '*.py'", "-- :/")],
        *[(line, None) for line in ("git status; x", "git -c a=b status", "git status -v", "./git diff", "git", "")],
    ],
)
def test_green_git(command, expected):
    assert as_green_git(command) == expected
