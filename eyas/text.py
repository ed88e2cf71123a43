"""Small changes to text that many parts need."""

_CONTROL_TO_SPACE = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " ")


def one_line(text: str) -> str:
    return " ".join(text.translate(_CONTROL_TO_SPACE).split())
