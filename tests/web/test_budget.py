from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.fakes.provider import DONE, Gate, Response, delta, json_response, usage
from tests.harness import eventually

# A million tokens of fake-small's cost a dollar.
PRICES = (
    "model:\n  pricing:\n    vllm/fake-small: {input: 1, output: 1, cacheRead: 0.5}\n    v1.5: {input: 0, output: 0}\n"
)

pytestmark = pytest.mark.config(PRICES)


def costing(usd, *steps):
    return Response([delta(content="a"), *steps, delta("stop"), usage(round(usd * 1e6), 0), DONE])


def spent(api):
    return api.ok("GET", "/routing/budget")["periods"][0]["spent"]


def codes(turn):
    return [notice["code"] for notice in turn.meta["notices"]]


def test_a_cost_is_reported_or_estimated_or_unknown_but_never_invented(api, provider):
    counts = usage(1_000_000, 250_000, prompt_tokens_details={"cached_tokens": 500_000})
    provider.script(
        *[Response([delta("stop", content="a"), last, DONE]) for last in (counts, usage(cost=0.5), counts, b"")]
    )
    costs = [
        api.turn(api.new_conversation(), provider="vllm", model=f"fake-{size}").meta["cost"]
        for size in ("small", "small", "large", "small")
    ]
    assert costs == [{"usd": 1.0, "source": "estimated"}, {"usd": 0.5, "source": "reported"}, None, None]
    assert 1.5 < spent(api) < 1.51, "the call that reported nothing counts with an estimate"


def test_a_hosted_model_without_a_price_counts_at_an_assumed_one(api, provider):
    api.use(provider, "groq")
    api.ok("PUT", "/routing/budget", {"daily": 2})
    provider.script(costing(1))
    turns = [api.turn(api.new_conversation(), provider="groq", model="fake-large") for _ in range(2)]
    assert (turns[0].meta["cost"], spent(api)) == (None, pytest.approx(3))
    assert turns[1].meta["error"]["code"] == "budget_exceeded"


def test_the_three_thresholds(api, provider, daemon):
    api.ok("PUT", "/routing/budget", {"daily": 10, "monthly": 1000})
    for name, model in (("standard", "fake-small"), ("quick", "fake-large")):
        api.ok("PUT", f"/routing/tiers/{name}", {"model": {"providerId": "vllm", "modelId": model}})
    picked = api.new_conversation(providerId="vllm", modelId="fake-small")
    provider.script(costing(8), costing(2))
    assert [codes(api.turn(picked)) for _ in range(2)] == [[], ["budget_warning"]]

    routed = api.turn(api.new_conversation(modelBinding="auto"), "Analyse this")
    assert (routed.meta["model"], codes(routed)) == ("fake-large", ["budget_downgrade"])
    provider.script(costing(2))
    assert api.turn(picked).meta["model"] == "fake-small"

    daemon.stop()
    api, calls = daemon.start().api, len(provider.calls)
    assert api.turn(picked).meta["error"]["code"] == "budget_exceeded"
    raw = api.post("/model/complete", json={"model": "fake-small", "messages": [{"role": "user", "content": "hi"}]})
    assert (raw.status_code, len(provider.calls)) == (402, calls)
    assert api.turn(picked, provider="vllm", model="fake-large").meta["outcome"] == "completed"
    assert api.ok("GET", "/routing/budget")["level"] == "stop"


@pytest.mark.parametrize(
    "provider_id, model", [("vllm", "fake-small"), ("groq", "fake-large")], ids=["priced", "unpriced"]
)
def test_parallel_turns_cannot_outspend_it(api, provider, provider_id, model):
    api.use(provider, provider_id)
    api.ok("PUT", "/routing/budget", {"weekly": 0.01})
    provider.answer = lambda request: Response([delta(content="a"), gate, delta("stop"), usage(cost=0.004), DONE])
    gate = Gate()
    turns = [api.start_turn(api.new_conversation(), provider=provider_id, model=model) for _ in range(12)]
    turns[-1].until("notice")
    gate.open()
    with ThreadPoolExecutor(12) as pool:
        outcomes = [turn.meta["outcome"] for turn in pool.map(lambda turn: turn.finish(), turns)]
    assert (outcomes.count("completed"), len(provider.calls), spent(api)) == (3, 3, pytest.approx(0.012))


def test_what_was_spent_stays_through_a_stop_a_killed_service_and_a_deleted_conversation(api, provider, daemon):
    provider.script(Response([delta(content="a"), usage(2_000_000, 0), delta(content="b"), Gate()]))
    turn = api.start_turn(conversation := api.new_conversation())
    turn.until_text("ab")
    api.ok("POST", "/admin/actors/kill", {"path": "services/budget"})
    api.ok("POST", f"/conversations/{conversation}/stop")
    assert turn.finish().meta["cost"]["usd"] == 2
    api.ok("POST", "/admin/actors/kill", {"path": "services"})
    api.ok("DELETE", f"/conversations/{conversation}")
    eventually(lambda: daemon.query("SELECT usd FROM calls") == [(2,)])
    assert spent(api) == pytest.approx(2, abs=0.001)


def test_the_analysis_counts_cost_and_failures_by_model(api, provider):
    provider.script(costing(1), json_response({"error": "no"}, 400), costing(2))
    for _ in range(3):
        api.turn(api.new_conversation())
    api.turn(api.new_conversation(), provider="vllm", model="fake-large")
    analysis = api.ok("GET", "/model/analysis")
    figures = [
        (row["model"], row["calls"], row["failures"], row["usd"], row["unpricedCalls"]) for row in analysis["models"]
    ]
    assert figures == [("fake-small", 3, 1, 3, 0), ("fake-large", 1, 0, None, 1)]
    assert [(day["calls"], day["usd"]) for day in analysis["days"]] == [(4, 3)]


def test_stopping_an_answer_does_not_make_it_free(api, provider):
    provider.say("word " * 7000, Gate())
    turn = api.start_turn(conversation := api.new_conversation())
    turn.until_text("word " * 7000)
    api.ok("POST", f"/conversations/{conversation}/stop")
    assert turn.finish().meta["cost"] is None and spent(api) > 0.01


def test_a_long_system_prompt_counts_when_money_is_set_aside(api, provider):
    api.ok("PUT", "/routing/budget", {"daily": 0.1})
    provider.answer = lambda request: costing(0.1)
    body = {"system": "word " * 70_000, "maxTokens": 1, "messages": [{"role": "user", "content": "hi"}]}
    with ThreadPoolExecutor(8) as pool:
        statuses = sorted(pool.map(lambda _: api.post("/model/complete", json=body).status_code, range(8)))
    assert statuses == [200] * 2 + [402] * 6


def test_wild_figures_and_mistyped_limits_change_nothing(api, provider):
    api.ok("PUT", "/routing/budget", {"daily": 5})
    assert api.put("/routing/budget", json={"dailyUsd": 9}).json()["field"] == "dailyUsd"
    provider.script(Response([delta("stop"), usage(2**63, 1, cost=-50), DONE]))
    meta = api.turn(api.new_conversation()).meta
    assert (meta["outcome"], meta["usage"], meta["cost"]) == ("completed", None, None)
    assert api.ok("GET", "/model/analysis")["days"][0]["calls"] == 1
    assert api.ok("GET", "/routing/budget")["periods"][0].items() >= {"spent": 0, "limit": 5}.items()
