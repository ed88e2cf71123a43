"""The system prompt. It holds nothing that changes between turns, so that providers can cache it."""

from eyas.providers.registry import EMBEDDED

_FULL = (
    "You are the assistant in EYAS, the user's own AI workspace. Answer in the user's language. "
    "Be direct and accurate, and say so when you do not know. Your answer is shown as Markdown."
)
# A CPU reads tens of tokens a second, so every word here delays the first answer.
_SHORT = "You are a helpful assistant."


def system_prompt(provider_id: str) -> str:
    return _SHORT if provider_id == EMBEDDED else _FULL
