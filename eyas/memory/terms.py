"""Cuts text into the terms by which notes are indexed and searched. A term holds no ASCII but letters and digits."""

import re
import unicodedata

from eyas.memory.stopwords import HAN_PARTICLES, STOPWORDS

MAX_QUERY_TERMS = 64
_LONGEST_TERM = 40
_SHORTEST_STEM = 4

_HAN = "\u3400-\u9fff\U00020000-\U0003134f"
_HIRAGANA = "\u3041-\u3096"
# Katakana, Hangul, Thai and Lao.
_SYLLABLES = "\u30a1-\u30fa\u30fc\uac00-\ud7a3\u0e01-\u0eff"
# The vowel signs of Indic scripts are not letters to `\w`.
_LETTER = rf"[^\W_{_HAN}{_HIRAGANA}{_SYLLABLES}]|[\u0900-\u0963\u0970-\u0dff]"
_RUN = re.compile(rf"([{_HAN}]+)|([{_SYLLABLES}]+)|([{_HIRAGANA}]+)|((?:{_LETTER})+)")
_ACCENTS = re.compile("[\u0300-\u036f]")
_PARTICLES = re.compile(f"[{HAN_PARTICLES}]")
# English, German and French endings. Notes and queries are cut alike, so a wrong cut does no harm.
_ENDINGS = ("ing", "ed", "en", "er", "e")


def index_terms(text: str) -> set[str]:
    terms: set[str] = set()
    for han, syllables, hiragana, word in _RUN.findall(_folded(text)):
        # One Han character can be a whole word.
        terms.update(_stem(word) if word else [*_pairs(han or syllables or hiragana), *han])
    return terms


def query_terms(text: str) -> list[str]:
    """Each once, in order. Of too many, the first and the last, which is where a long message asks its question."""
    terms: list[str] = []
    grammar: list[str] = []
    for han, syllables, hiragana, word in _RUN.findall(_folded(text)):
        if hiragana:
            grammar += _pairs(hiragana)
        else:
            terms += _stem(word) if word else _pairs(han or syllables)
    # Hiragana is mostly endings and particles, so it counts only where there is nothing else.
    terms = list(dict.fromkeys(terms or grammar))
    half = MAX_QUERY_TERMS // 2
    return terms if len(terms) <= MAX_QUERY_TERMS else terms[:half] + terms[-half:]


def ends_of(message: str, length: int) -> str:
    """For searching only: it may cut a value in two, and so must not reach a model."""
    return message if len(message) <= length else f"{message[: length // 2]}\n{message[-length // 2 :]}"


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).replace("œ", "oe")
    return _PARTICLES.sub(" ", unicodedata.normalize("NFC", bare))


def _pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(max(1, len(run) - 1))]


def _stem(word: str) -> list[str]:
    if word in STOPWORDS or (len(word) == 1 and not word.isdigit()):
        return []
    if len(word) > 3 and word[-1] in "sx" and word[-2] != "s":
        word = word[:-1]
    for ending in _ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= _SHORTEST_STEM:
            word = word.removesuffix(ending)
    if len(word) > _SHORTEST_STEM and word[-1] == "y":
        word = word[:-1] + "i"
    return [word[:_LONGEST_TERM]]
