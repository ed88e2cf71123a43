"""A CLI that cannot start says so until it can, and then becomes the default by its name alone."""

from tests.web.clis.kit import CLI, with_fake_cli


def test_a_failed_start_shows_until_one_succeeds(tmp_path):
    with with_fake_cli(tmp_path) as daemon:
        api, program = daemon.api, tmp_path / "bin" / "claude"
        api.ok("POST", f"{CLI}/models/refresh")
        working = program.read_text()
        program.write_text("#!/bin/sh\necho 'Node 18 or newer is needed' >&2; exit 1\n")
        assert api.post(f"{CLI}/models/refresh").status_code == 502
        view = api.ok("GET", f"{CLI}/isolation")
        assert (view["status"], view["startError"]["code"]) == ("cannot-start", "cli_not_started")
        assert "Node 18" in view["startError"]["detail"]

        program.write_text(working)
        models = api.ok("POST", f"{CLI}/models/refresh")["models"]
        view = api.ok("GET", f"{CLI}/isolation")
        assert (view["status"], view["startError"]) == ("verified", None)

        assert api.ok("PUT", "/model/defaults", {"providerId": "claude-code"})["modelId"] == "claude-code-default"
        alias = next(one for one in reversed(models) if one["realModelId"] != one["id"])
        change = {"providerId": "claude-code", "modelId": alias["realModelId"]}
        assert api.conversation(api.new_conversation(**change))["modelId"] == alias["id"]
        assert api.ok("PATCH", f"/conversations/{api.new_conversation()}", change)["modelId"] == alias["id"]
