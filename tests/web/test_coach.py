import base64
import json

from tests.fakes.provider import FakeProvider, json_response
from tests.harness import Daemon


def enhance(api, text="Write to anna@firma.de", **fields):
    return api.post("/prompt-enhancer", json={"messages": [{"role": "user", "content": text}], **fields})


def test_a_remote_coach_sees_masked_text_and_nothing_of_a_local_model(tmp_path, provider):
    with Daemon(tmp_path, "privacy:\n  loopbackIsLocal: false\n") as daemon, FakeProvider() as cloud:
        api = daemon.api
        api.ok("PATCH", "/model/providers/embedded", {"enabled": False})
        assert enhance(api).json()["code"] == "no_model_configured"
        cloud.models = ["claude-x"]
        api.use(cloud, "together")
        cloud.say("Clearer. <prompt>Write a reminder to [EMAIL_2], not [EMAIL_1].</prompt>")
        files = [{"name": "notes.txt", "data": base64.b64encode(b"Ask bob@firma.de").decode()}]
        answer = enhance(api, subject="writing", files=files).json()
        assert (answer["remarks"], answer["suggestions"][0]["text"]) == (
            "Clearer.",
            "Write a reminder to anna@firma.de, not bob@firma.de.",
        )
        sent = json.dumps(cloud.calls)
        assert (
            "Ask [EMAIL_1]" in sent
            and "firma" not in sent
            and "meant for Claude" in sent
            and "tools" not in cloud.calls[0]
        )
        cloud.script(json_response({"error": {"message": "bad key"}}, 401))
        assert enhance(api).json()["kind"] == "auth"

        coach = {"providerId": "together", "modelId": "claude-x"}
        api.ok("PUT", "/routing/tiers/prompt_enhancer", {"model": coach})
        api.use(provider)
        assert api.ok("POST", "/prompt-enhancer/setting", {}) == {"family": "other", "coach": coach}
        assert enhance(api).json()["model"] == coach and not provider.calls

        api.ok("PATCH", "/model/providers/embedded", {"enabled": True})
        (local,) = api.ok("GET", "/model/providers/embedded")["models"]
        on_local = {"conversationId": api.new_conversation(providerId="embedded", modelId=local["id"])}
        assert api.ok("POST", "/prompt-enhancer/setting", on_local)["coach"]["providerId"] == "embedded"
        assert enhance(daemon.add_user("eve", "user"), **on_local).status_code == 404
        assert enhance(api, " ").status_code == 400
