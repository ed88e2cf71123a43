import pytest

from tests.fakes import streams
from tests.fakes.provider import CUT, FakeProvider, Gate, Response, chat_answer, delta, json_response
from tests.harness import Daemon, eventually

DOWN = json_response({"error": {"message": "down"}}, 503, retry_after="0")


def ref(model, provider="vllm"):
    return {"providerId": provider, "modelId": model}


def set_tier(api, name, model, **more):
    return api.ok("PUT", f"/routing/tiers/{name}", {"model": model, **more})


@pytest.fixture
def tiers(api, provider):
    provider.models = ["quick", "standard", "complex", "code", "sorter"]
    api.use(provider)
    for name in provider.models[:4]:
        set_tier(api, name, ref(name))
    return api


@pytest.fixture
def remote(api):
    """A provider that counts as remote, as Ollama's cloud models do."""
    with FakeProvider() as fake:
        streams.speak(fake, "ollama")
        fake.listing = lambda request: json_response(
            {"models": [{"name": "big:cloud", "remote_host": "https://x.example"}]}
        )
        api.ok("PATCH", "/model/providers/ollama", {"enabled": True, "baseUrl": fake.origin})
        fake.requests.clear()
        yield fake


CLOUD = ref("big:cloud", "ollama")


class TestAutoRouting:
    def test_without_a_triage_model_a_message_is_sorted_by_its_look(self, tiers):
        for text, tier in [
            ("Hi!", "quick"),
            ("Please write a friendly note to my neighbour, asking whether she could water the plants.", "standard"),
            ("Analyse the trade-offs of a carbon tax.", "complex"),
            ("Why does main.py fail?", "code"),
        ]:
            turn = tiers.turn(tiers.new_conversation(modelBinding="auto"), text)
            assert (turn.frames[0]["model"], turn.meta["tier"]) == (tier, tier)

    def test_the_triage_model_decides_and_its_failure_costs_the_turn_nothing(self, tiers, provider):
        set_tier(tiers, "triage", ref("sorter"))
        conversation = tiers.new_conversation(modelBinding="auto")
        provider.say("Complex.")
        assert tiers.turn(conversation, "Hi!").meta["model"] == "complex"
        assert (provider.calls[0]["model"], provider.calls[0]["max_tokens"]) == ("sorter", 16)
        provider.script(json_response({"error": "no"}, 400))
        assert tiers.turn(conversation, "Hi!").meta["model"] == "standard"

    def test_only_a_conversation_set_to_auto_is_routed_and_only_while_that_is_allowed(self, tiers):
        assert tiers.turn(tiers.new_conversation(), "Hi!").meta["model"] == "standard"
        conversation = tiers.new_conversation(modelBinding="auto", **ref("code"))
        tiers.ok("PATCH", "/routing", {"autoEnabled": False})
        meta = tiers.turn(conversation, "Hi!").meta
        assert (meta["model"], meta["notices"]) == ("code", [{"code": "auto_routing_unavailable"}])
        assert tiers.conversation(conversation)["autoRoutingEnabled"] is False

    def test_tiers_are_checked_and_kept(self, tiers, daemon):
        assert tiers.put("/routing/tiers/quick", json={"model": ref("absent")}).status_code == 400
        assert tiers.put("/routing/tiers/sluggish", json={}).status_code == 404
        before = tiers.ok("GET", "/routing")
        daemon.stop()
        assert daemon.start().api.ok("GET", "/routing") == before


class TestFailover:
    def test_the_fallback_answers_after_the_retries_and_is_named(self, tiers, provider):
        set_tier(tiers, "standard", ref("standard"), fallback=ref("quick"))
        provider.script(DOWN, DOWN, DOWN)
        meta = tiers.turn(tiers.new_conversation()).meta
        assert [call["model"] for call in provider.calls] == ["standard"] * 3 + ["quick"]
        assert (meta["outcome"], meta["model"], meta["notices"][-1]["code"]) == ("completed", "quick", "failover")

    def test_at_once_where_the_provider_asks_for_a_long_wait(self, tiers, provider):
        set_tier(tiers, "standard", ref("standard"), fallback=ref("quick"))
        provider.script(json_response({"error": {"message": "spent"}}, 429, retry_after="86400"))
        assert [notice["code"] for notice in tiers.turn(tiers.new_conversation()).meta["notices"]] == ["failover"]
        assert [call["model"] for call in provider.calls] == ["standard", "quick"]

    def test_after_silence(self, tmp_path, provider):
        with Daemon(tmp_path, "model.cli.idleTimeoutMs: 1000") as daemon:
            api = daemon.api
            api.use(provider)
            set_tier(api, "standard", ref("fake-small"), fallback=ref("fake-large"))
            silent = Gate()
            provider.answer = lambda request: chat_answer(*[silent] * (request.body["model"] == "fake-small"), "Hi")
            turn = api.turn(api.new_conversation())
            assert (turn.text, turn.meta["model"]) == ("Hi", "fake-large")
            assert [(notice["code"], notice["kind"]) for notice in turn.meta["notices"]] == [("failover", "timeout")]
            silent.wait_for_hang_up()
            assert api.ok("GET", "/observability/usage")["total"]["failures"] == 1

    def test_not_after_output_not_for_a_refusal_and_not_for_a_picked_model(self, tiers, provider):
        set_tier(tiers, "standard", ref("standard"), fallback=ref("quick"))
        for fields, script in [
            ({}, [Response([delta(content="Hel"), CUT])]),
            ({}, [json_response({"error": "bad request"}, 400)]),
            (ref("standard"), [DOWN] * 3),
        ]:
            provider.script(*script)
            assert tiers.turn(tiers.new_conversation(**fields)).meta["outcome"] == "failed"
        assert [call["model"] for call in provider.calls] == ["standard"] * 5

    def test_a_local_conversation_reaches_no_remote_model(self, tiers, provider, remote):
        set_tier(tiers, "standard", ref("standard"), fallback=CLOUD)
        for name in ("heartbeat", "triage"):
            set_tier(tiers, name, CLOUD)
        set_tier(tiers, "quick", ref("quick"))
        provider.script(DOWN, DOWN, DOWN)
        conversation = tiers.new_conversation()
        assert tiers.turn(conversation).meta["outcome"] == "failed"
        tiers.turn(conversation)
        assert tiers.ok("POST", f"/conversations/{conversation}/compact")["summarised"]
        set_tier(tiers, "standard", ref("standard"))
        tiers.turn(tiers.new_conversation(modelBinding="auto"))
        assert remote.requests == [] and not any(path.endswith("/title") for path in tiers.actors())
        assert tiers.turn(tiers.new_conversation(**CLOUD)).meta["outcome"] == "completed" and remote.requests


class TestTitles:
    @pytest.fixture(autouse=True)
    def no_other_background_calls(self, api):
        api.ok("PUT", "/memory/settings", {"capture": False})

    def test_with_no_heartbeat_tier_no_call_is_made(self, api, provider):
        api.turn(conversation := api.new_conversation(), "Where to eat in Lisbon")
        assert not any(path.endswith("/title") for path in api.actors())
        assert (api.conversation(conversation)["title"], len(provider.calls)) == ("Where to eat in Lisbon", 1)

    def test_the_heartbeat_model_writes_one_in_a_capped_call_of_its_own(self, api, provider):
        set_tier(api, "heartbeat", ref("fake-large"))
        provider.say("Try Alfama.")
        provider.say('Title: "Eating in Lisbon"\nAnything else?')
        api.turn(conversation := api.new_conversation(), "Where to eat")
        eventually(lambda: api.conversation(conversation)["title"] == "Eating in Lisbon")
        call = provider.calls[1]
        assert (call["model"], call["max_tokens"], len(call["messages"])) == ("fake-large", 40, 2)

    def test_it_gives_way_to_a_turn_and_to_the_users_own_title(self, api, provider):
        set_tier(api, "heartbeat", ref("fake-large"))
        api.ok("PATCH", "/model/providers/vllm", {"maxConcurrent": 1})
        provider.say("First")
        provider.say("Slow", title := Gate())
        api.turn(conversation := api.new_conversation(), "one")
        title.wait_until_reached()
        assert api.turn(conversation, "two").meta["outcome"] == "completed"
        title.wait_for_hang_up()
        api.ok("PATCH", f"/conversations/{conversation}", {"title": "Mine"})
        eventually(lambda: not any(path.endswith("/title") for path in api.actors()))
        assert (api.conversation(conversation)["title"], len(provider.calls)) == ("Mine", 4)


class TestEffort:
    @pytest.fixture
    def kimi(self, api, provider):
        provider.models = ["kimi-k3", "kimi-k2.6", "unheard-of"]
        api.use(provider, "kimi")
        return api

    def test_a_saved_level_is_checked_and_then_fitted_to_whichever_model_answers(self, kimi, provider):
        conversation = kimi.new_conversation(**ref("kimi-k3", "kimi"))
        refused = kimi.patch(f"/conversations/{conversation}", json={"effort": "medium"})
        assert refused.status_code == 400
        assert (
            refused.json().items()
            >= {"code": "EFFORT_UNSUPPORTED", "level": "medium", "levels": ["low", "high", "max"]}.items()
        )
        assert kimi.turn(conversation).meta["effort"] is None and "reasoning_effort" not in provider.calls[-1]

        kimi.ok("PATCH", f"/conversations/{conversation}", {"effort": "max"})
        for model, effective, sent in [
            ("kimi-k3", "max", {"reasoning_effort": "max"}),
            ("kimi-k2.6", "high", {"thinking": {"type": "enabled"}}),
            ("unheard-of", None, {}),
        ]:
            kimi.ok("PATCH", f"/conversations/{conversation}", ref(model, "kimi"))
            assert kimi.turn(conversation).meta["effort"] == {
                "requested": "max",
                "effective": effective,
                "source": "conversation",
            }
            assert {k: v for k, v in provider.calls[-1].items() if k in ("reasoning_effort", "thinking")} == sent
        assert kimi.ok("GET", f"/conversations/{conversation}/effort-options")["current"] == "max"
        assert kimi.ok("PATCH", f"/conversations/{conversation}", {"effort": "auto"})["effort"] is None

    def test_a_tiers_level_is_the_default_and_is_fitted_again_on_failover(self, kimi, provider):
        k3, k2 = ref("kimi-k3", "kimi"), ref("kimi-k2.6", "kimi")
        assert (
            kimi.put("/routing/tiers/standard", json={"model": k3, "effort": "none"}).json()["code"]
            == "EFFORT_UNSUPPORTED"
        )
        set_tier(kimi, "standard", k3, fallback=k2, effort="low")
        set_tier(kimi, "complex", k2)
        conversation = kimi.new_conversation(modelBinding="auto")
        options = kimi.ok("GET", f"/conversations/{conversation}/effort-options")
        assert (options["levels"], options["inherited"]) == (
            ["none", "low", "high", "max"],
            {"level": "low", "source": "tier"},
        )
        provider.script(DOWN, DOWN, DOWN)
        assert kimi.turn(conversation).meta["effort"] == {"requested": "low", "effective": "high", "source": "tier"}
        kimi.ok("PATCH", f"/conversations/{conversation}", {"effort": "xhigh"})
        assert kimi.turn(conversation).meta["effort"] == {
            "requested": "xhigh",
            "effective": "high",
            "source": "conversation",
        }

    def test_the_options_of_a_model(self, kimi):
        def levels(**query):
            return kimi.ok("GET", "/model/effort-options", params=query)["levels"]

        assert levels(providerId="kimi", modelId="kimi-k3") == levels(modelId="kimi-k3") == ["low", "high", "max"]
        assert levels(modelId="unheard-of") == levels() == []
        assert kimi.get("/model/effort-options?modelId=nowhere").status_code == 400
