"""Which skill a message calls for. A proposal holds the turn up, so a doubtful match is none."""

import math
import re
from collections import Counter
from collections.abc import Container, Sequence
from functools import lru_cache

from eyas.conversations.cards import SkillCard
from eyas.memory.terms import ends_of, index_terms
from eyas.privacy.custom import matches
from eyas.skills.library import Skill

SEARCHED_LENGTH = 8000
# The words of a long message meet any description by chance, so only its ends count.
COMPARED_LENGTH = 600
THRESHOLD = 0.5
PATTERN_SCORE = 0.8
NAME_WEIGHT = 2.0
ENOUGH_EVIDENCE = 2.5
COMMON_WEIGHT = 0.25
# They stand in descriptions and in requests, whatever either is about.
_COMMON = frozenset(
    index_terms(
        "skill task request ask mention trigger include including guide tool work working new create creating add "
        "change update edit build file code text content document data project time today way based specific "
        "aufgabe anfrage erstellen erstelle schreibe datei projekt neue tâche demande créer fichier projet nouveau"
    )
)
_PHRASE = re.compile(r"[\w '’/-]+")
# Scripts that put spaces between their words.
_LETTER = "[0-9A-Za-z\u00c0-\u052f]"


def best(message: str, skills: Sequence[Skill], settled: Container[str] = ()) -> SkillCard | None:
    """A skill that has patterns matches by those alone. If the best one is settled, no lesser one is proposed."""
    searched, compared = ends_of(message, SEARCHED_LENGTH), ends_of(message, COMPARED_LENGTH)
    terms = index_terms(compared)
    weights = {skill.id: _weights(skill.document.name, skill.document.description) for skill in skills}
    spread = Counter(term for own in weights.values() for term in terms & own.keys())
    cards = []
    for skill in skills:
        about, own = skill.document, weights[skill.id]
        shared = {term: own[term] / math.sqrt(spread[term]) for term in terms & own.keys()}
        score = _likeness(shared, len(terms))
        pattern = next((one for one in about.patterns if _is_in(one, searched)), None)
        if pattern and skill.id not in settled:
            score = PATTERN_SCORE + (1 - PATTERN_SCORE) * score
        elif about.patterns or score < THRESHOLD:
            continue
        words = () if pattern else _words_for(shared, compared)
        cards.append(SkillCard(skill.id, about.name, about.description, round(score, 2), pattern, words))
    card = max(cards, key=lambda card: (card.pattern is not None, card.score), default=None)
    return None if card is None or card.skill_id in settled else card


@lru_cache(maxsize=2048)
def _weights(name: str, description: str) -> dict[str, float]:
    weights = dict.fromkeys(index_terms(description), 1.0) | dict.fromkeys(index_terms(name), NAME_WEIGHT)
    return weights | dict.fromkeys(_COMMON & weights.keys(), COMMON_WEIGHT)


def _likeness(shared: dict[str, float], message_terms: int) -> float:
    """One word is never enough, and a longer message needs more of them."""
    evidence = sum(shared.values())
    if len(shared.keys() - _COMMON) < 2:
        return 0.0
    return 1 - math.pow(0.5, evidence / max(ENOUGH_EVIDENCE, math.sqrt(message_terms)))


def _is_in(pattern: str, text: str) -> bool:
    """Plain words match as whole words. Anything else is a regular expression."""
    if _PHRASE.fullmatch(pattern):
        words = r"\s+".join(map(re.escape, pattern.split()))
        return re.search(f"(?<!{_LETTER}){words}s?(?!{_LETTER})", text, re.IGNORECASE) is not None
    return next(matches(f"(?i){pattern}", text), None) is not None


def _words_for(shared: dict[str, float], text: str) -> tuple[str, ...]:
    """As the user spelt them."""
    words = dict.fromkeys(re.findall(r"[^\W_]+", text.lower()))
    return tuple(word for word in words if index_terms(word) & (shared.keys() - _COMMON))[:8]
