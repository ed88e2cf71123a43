"""Which skill a message calls for. A proposal holds the turn up, so a doubtful match is none."""

import math
import re
from collections import Counter
from collections.abc import Container, Sequence
from functools import lru_cache

from eyas.conversations.cards import SkillCard
from eyas.memory.terms import ends_of, index_terms
from eyas.privacy.custom import matches
from eyas.skills.document import Document
from eyas.skills.library import Skill

SEARCHED_LENGTH = 8000
# The words of a long message meet any description by chance, so only its ends count.
COMPARED_LENGTH = 600
THRESHOLD = 0.5
PATTERN_SCORE = 0.8
NAME_WEIGHT = 2.0
PART_OF_NAME_WEIGHT = 1.25
ENOUGH_EVIDENCE = 2.5
# A longer message needs more, by the root of its number of terms.
EVIDENCE_PER_ROOT = 1.15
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
    overlaps = {skill.id: _overlap(skill.document, terms) for skill in skills}
    spread = Counter(term for overlap in overlaps.values() for term in overlap)
    cards = []
    for skill in skills:
        about, shared = skill.document, overlaps[skill.id]
        # A word that several skills have says less about each.
        evidence = sum(weight / math.sqrt(spread[term]) for term, weight in shared.items())
        needed = max(ENOUGH_EVIDENCE, EVIDENCE_PER_ROOT * math.sqrt(len(terms)))
        score = 1 - math.pow(1 - THRESHOLD, evidence / needed)
        pattern = next((one for one in about.patterns if _is_in(one, searched)), None)
        if pattern and skill.id not in settled:
            score = PATTERN_SCORE + (1 - PATTERN_SCORE) * score
        elif about.patterns or score < THRESHOLD:
            continue
        words = () if pattern else _words_for(shared, compared)
        cards.append(SkillCard(skill.id, about.name, about.description, round(score, 2), pattern, words))
    card = max(cards, key=lambda card: (card.pattern is not None, card.score), default=None)
    return None if card is None or card.skill_id in settled else card


def _overlap(about: Document, terms: set[str]) -> dict[str, float]:
    """The shared terms with their weights. A whole name counts double, and a single word is never enough."""
    name, description = _terms_of(about.name), _terms_of(about.description)
    weights = {term: COMMON_WEIGHT if term in _COMMON else 1.0 for term in terms & (name | description)}
    if name <= terms and name - _COMMON:
        weights |= dict.fromkeys(name, NAME_WEIGHT)
    else:
        weights |= dict.fromkeys((name & terms) - _COMMON, PART_OF_NAME_WEIGHT)
    return weights if sum(weight >= 1 for weight in weights.values()) > 1 else {}


@lru_cache(maxsize=4096)
def _terms_of(text: str) -> set[str]:
    return index_terms(text)


def _is_in(pattern: str, text: str) -> bool:
    """Plain words match as whole words. Anything else is a regular expression."""
    if _PHRASE.fullmatch(pattern):
        words = r"\s+".join(map(re.escape, pattern.split()))
        return re.search(f"(?<!{_LETTER}){words}s?(?!{_LETTER})", text, re.IGNORECASE) is not None
    return next(matches(f"(?i){pattern}", text), None) is not None


def _words_for(shared: dict[str, float], text: str) -> tuple[str, ...]:
    """As the user spelt them."""
    telling = {term for term, weight in shared.items() if weight >= 1}
    words = dict.fromkeys(re.findall(r"[^\W_]+", text.lower()))
    return tuple(word for word in words if index_terms(word) & telling)[:8]
