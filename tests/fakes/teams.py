"""Scripts the proposal of a team. In a `Crew`, the background model's script is named `goal`."""

import json

from tests.fakes.provider import chat_answer


def phase(name, *members, parallel=True):
    return {"name": name, "parallel": parallel, "members": [{"agent": who, "task": task} for who, task in members]}


def proposing(*phases):
    return chat_answer(f"Here you are:\n```json\n{json.dumps({'phases': phases})}\n```")


def noting(category, text):
    return "team_memory", {"category": category, "text": text}


def with_background_model(api):
    api.ok("PUT", "/routing/tiers/heartbeat", {"model": {"providerId": "vllm", "modelId": "fake-small"}})
