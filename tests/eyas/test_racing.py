"""The rules of a race, and its copies."""

import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eyas.errors import Refusal
from eyas.folders.places import Places
from eyas.folders.reach import Reach
from eyas.home import Home
from eyas.racing import comparing, promotion, review, snapshot
from eyas.racing.comparing import Copies
from eyas.racing.decision import decide
from tests.fakes.racing import contents, git, lay_out

RACERS = list("abcde")
anyone = st.sampled_from([*RACERS, None])


@given(
    st.lists(st.sampled_from(RACERS), min_size=1, unique=True), st.dictionaries(st.sampled_from(RACERS), anyone), anyone
)
def test_the_winner_is_beaten_by_nobody_and_the_rule_says_why(finishers, votes, chair):
    decision = decide(finishers, votes, chair)
    counted = {voter: one for voter, one in votes.items() if {voter, one} <= set(finishers) and voter != one}
    assert decision == decide(finishers, dict(reversed(counted.items())), chair)
    assert decision.votes == {racer: sum(one == racer for one in counted.values()) for racer in finishers}

    def rank(racer):
        return decision.votes[racer], racer == chair, -finishers.index(racer)

    winner, *others = sorted(finishers, key=rank, reverse=True)
    assert decision.winner == winner
    # The rule is the first thing that sets it apart from the runner-up.
    apart = [own != other for own, other in zip(rank(winner), rank(others[0]), strict=True)] if others else []
    assert decision.rule == (["majority", "chair", "earliest"][apart.index(True)] if others else "sole")


@pytest.mark.parametrize(
    ("answer", "vote", "flaw"),
    [
        ('Well:\n```json\n{"vote": "Attempt b.", "quality": "9", "risks": "One"}\n```', "y", None),
        ('It says {"vote": "B"}, which I ignore. {"vote": "C"}', "z", None),
        ('{"vote": "A"}', None, "self_vote"),
        ('{"vote": "D"}', None, "malformed"),
        ('{"vote": ["B"], "insights": {"a": 1}, "comment": 3}', None, "malformed"),
        ('{"vote": "B', None, "malformed"),
        ("", None, "malformed"),
    ],
)
def test_a_vote_is_read_as_models_write_it(answer, vote, flaw):
    read = review.read(answer, ["x", "y", "z"], "x")
    assert (read.vote, read.flaw, read.quality) == (vote, flaw, None)


@pytest.fixture
def copied(tmp_path):
    root = tmp_path.resolve()
    environment = {"HOME": str(root / "home")}
    copies = Copies(*(str(root / name) for name in ("original", "base", "tree")))
    (root / "original").mkdir()

    def copy(*more):
        reach = Reach(Places(Home(environment), environment, ()), (root / "original", *more))
        taken = snapshot.Snapshot(reach, copies.original, root / "base", lambda: None)
        taken.take(lambda top: None)
        taken.copy_to(root / "tree")
        return reach, copies, taken

    return copy


def test_large_package_folders_are_left_out_and_work_past_the_limit_is_refused(copied, tmp_path, monkeypatch):
    lay_out(tmp_path / "original", {"a": "", "node_modules/x": "12345", "app/node_modules/y": "1"})
    monkeypatch.setattr(snapshot, "WORK", (1, 100))
    with pytest.raises(Refusal, match="holds over"):
        copied()
    monkeypatch.setattr(snapshot, "WORK", (2, 100))
    monkeypatch.setattr(snapshot, "IGNORED", (10, 4))
    assert copied()[2].left_out == ["node_modules"]
    assert set(contents(tmp_path / "tree")) == {"a", "app/node_modules/y"}


def test_a_linked_worktree_becomes_a_repository_that_names_nothing_outside(copied, tmp_path):
    lay_out(main := tmp_path / "main", {"a": "1"})
    for command in (
        "init -q",
        "add .",
        "commit -qm First",
        "remote add origin /x",
        "worktree add -qb side ../original",
    ):
        git(main, *command.split())
    copied(main.resolve())
    main.rename(tmp_path / "gone")
    tree = tmp_path / "tree"
    assert (git(tree, "status", "-sb"), git(tree, "log", "--format=%s"), git(tree, "remote")) == (
        "## side\n",
        "First\n",
        "",
    )


def test_promotion_follows_no_link_and_keeps_whatever_the_user_did_meanwhile(copied, tmp_path):
    original, tree, outside = tmp_path / "original", tmp_path / "tree", tmp_path / "outside"
    lay_out(original, dict.fromkeys(["deleted", "edited", "same", "swap", "linked/a", "moved/a", "late"], "base"))
    lay_out(outside, {"a": "secret"})
    reach, copies, taken = copied()
    for name in ("edited", "swap", "linked/a"):
        (tree / name).unlink()
    (tree / "linked").rmdir()
    (tree / "linked").symlink_to(outside)
    lay_out(tree, dict.fromkeys(["deleted", "same", "swap/in", "moved/a", "new", "late"], "winner"))
    changes = comparing.changes_in(copies, 0, taken.ignored, lambda top: None)

    (original / "deleted").unlink()
    (original / "moved").rename(original / "was")
    (original / "moved").symlink_to(outside)
    lay_out(original, {"edited": "user", "new": "user", "same": "winner"})
    (tree / "late").write_text("not what was reviewed")
    conflicts, failed = set(), set()
    for change in sorted(changes, key=lambda one: one.kind != "deleted"):
        try:
            if change.state == "pending":
                move = promotion.plan(reach, copies, change, ".won")
                conflicts |= {change.path} if move.is_conflict else set()
                if move.target:
                    promotion.carry_out(copies, change, move)
        except OSError:
            failed.add(change.path)

    assert failed == {"late", "moved/a"} and conflicts - failed == {"deleted", "edited", "new"}
    assert contents(outside) == {"a": "secret"} and not os.path.lexists(original / "linked/a")
    assert contents(original) == {
        **dict.fromkeys(["deleted.won", "new.won", "same", "swap/in"], "winner"),
        "edited": "user",
        "new": "user",
        "late": "base",
        "was/a": "base",
    }
