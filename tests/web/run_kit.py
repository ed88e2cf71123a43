"""Waits for what a background run does."""

from tests.harness import eventually


def reaches(api, card, state):
    return eventually(lambda: (run := api.conversation(card)["run"]) and run["state"] == state and run)


def pending(api):
    return eventually(lambda: api.ok("GET", "/autonomy/approvals?status=pending")["approvals"])
