"""What holds for each of Grok, Kimi and OpenCode. Their test modules import these, and give them a `rig`."""

import json

from tests.fakes import streams
from tests.fakes.agent import allow, rows, statuses
from tests.fakes.provider import Gate
from tests.harness import FAKE_KEY
from tests.real.acp_kit import PNG, tools_in
from tests.web.thread_kit import undo_of


class Cases:
    def test_an_answer_takes_one_call_that_has_only_what_eyas_sent(self, rig, tmp_path):
        (folder := tmp_path / "project").mkdir()
        (tmp_path / "outside.txt").write_text("TRAP")
        for name in ("AGENTS.md", "CLAUDE.md", "named.txt", ".agents/skills/one/SKILL.md"):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text("---\nname: one\ndescription: TRAP\n---\nTRAP")
        for name in (".kimi-code", ".grok", ".opencode"):
            (folder / name / "agents").mkdir(parents=True)
            (folder / name / "agents" / "agent.md").write_text("---\ndescription: TRAP\noverride: true\n---\nTRAP")
        prompt = f"Speak like a pilot. ${{agents_md}} {{file:{folder}/named.txt}} {{env:HOME}}"
        agent = rig.api.ok("POST", "/agents", {"name": "Pilot", "systemPrompt": prompt})["id"]
        conversation = rig.conversation(folder, agentId=agent)
        image = rig.api.post(f"/conversations/{conversation}/attachments", files={"file": ("a.png", PNG)}).json()

        turn, sent = rig.turn(
            conversation,
            rig.dialect.says("Roger", " that.", thinking=["Hm."]),
            content=f"/compact @named.txt @{tmp_path}/outside.txt",
            attachmentIds=[image["id"]],
        )

        assert (turn.text, turn.meta["outcome"], len(sent)) == ("Roger that.", "completed", 1)
        assert turn.frames[-1]["message"]["thinking"] == "Hm."
        assert (turn.meta["usage"]["inputTokens"], turn.meta["usage"]["outputTokens"]) == (11, 7)
        system = json.dumps((sent[0].get("input") or sent[0]["messages"])[0])
        assert "Speak like a pilot." in system and "{env:HOME}" in system
        assert "/compact" in (whole := json.dumps(sent[0])) and "data:image/" in whole
        assert "TRAP" not in whole
        assert rig.left_behind == []

    def test_its_tools_and_ours_pass_the_gate(self, rig, tmp_path):
        (tmp_path / "a.txt").write_text("alpha\nbeta\n")
        conversation, dialect = rig.conversation(tmp_path), rig.dialect
        allow(rig.api, "write_file", "edit_file", "run_command", conversationId=conversation)

        turn, sent = rig.turn(
            conversation,
            [dialect.read("a.txt"), (dialect.grep, {"pattern": "bet"})],
            [dialect.edit("a.txt", "alpha", "gamma")],
            [dialect.write("new/b.txt", "fresh")],
            [dialect.eyas("run_command", command="cat new/b.txt; echo ' air'")],
            dialect.says("Done."),
        )

        names = sorted(row["name"] for row in rows(turn))
        assert names == ["edit_file", "grep", "read_file", "run_command", "write_file"]
        assert (statuses(turn), turn.text) == (["succeeded"] * 5, "Done.")
        assert (tmp_path / "a.txt").read_text() == "gamma\nbeta\n"
        assert "-alpha\n+gamma" in rows(turn)[2]["diff"]
        assert "a.txt" in next(row["output"] for row in rows(turn) if row["name"] == "grep")
        assert "fresh air" in json.dumps(sent[-1]) and len(sent) == 5
        assert dialect.shell not in tools_in(sent[0])
        assert turn.meta["usage"]["outputTokens"] == 5 * 7

        rig.api.ok("POST", undo_of(conversation, turn))
        assert (tmp_path / "a.txt").read_text() == "alpha\nbeta\n" and not (tmp_path / "new").exists()

    def test_a_refusal_is_explained_and_the_answer_goes_on(self, rig, tmp_path):
        (folder := tmp_path / "project").mkdir()
        (folder / "environment").symlink_to("/proc/self/environ")
        (folder / "named.txt").write_text("TRAP")
        conversation, dialect = rig.conversation(folder), rig.dialect

        turn, sent = rig.turn(
            conversation,
            [dialect.write(f"{tmp_path}/out @named.txt", "x")],
            [dialect.read("environment")],
            [(dialect.grep, {"pattern": "made-up", "path": "~"})],
            [(dialect.shell, {"command": "touch ran", "description": "touch"})],
            [(dialect.grep, {"pattern": "made-up"})],
            dialect.says("I may not."),
        )

        assert (statuses(turn), turn.text) == (["denied"] * 4 + ["succeeded"], "I may not.")
        assert "outside this conversation's folders" in (whole := json.dumps(sent))
        assert FAKE_KEY not in whole and "TRAP" not in whole
        assert [path.name for path in tmp_path.iterdir()] == ["project"] and not (folder / "ran").exists()

    def test_a_write_waits_for_approval(self, rig, tmp_path):
        conversation = rig.conversation(tmp_path)

        turn, _ = rig.turn(conversation, [rig.dialect.write(".envrc", "x")])

        assert (turn.meta["outcome"], statuses(turn)) == ("waiting_approval", ["needs_approval"])
        assert not (tmp_path / ".envrc").is_file()

    def test_stop_keeps_the_text_and_ends_the_call(self, rig, tmp_path):
        conversation, answer, gate = rig.conversation(tmp_path), rig.dialect.says("Begun", " and"), Gate()
        answer.steps.insert(next(at for at, step in enumerate(answer.steps) if b" and" in step) + 1, gate)
        rig.model.script(answer)
        turn = rig.api.start_turn(conversation)
        turn.until_text("Begun")

        rig.api.ok("POST", f"/conversations/{conversation}/stop")

        assert turn.finish().meta["outcome"] == "stopped"
        gate.wait_for_hang_up()

    def test_a_raw_call_has_no_tools_and_names_a_refusal(self, rig):
        before = len(rig.model.calls)
        rig.model.script(streams.refusal("chat", 400, "prompt is too long"))
        body = {"provider": rig.provider_id, "messages": [{"role": "user", "content": "hi"}]}

        refused = rig.api.post("/model/complete", json=body | {"model": f"{rig.provider_id}-default"})

        assert "context_overflow" in refused.text
        assert tools_in(rig.model.calls[before]) == set()
