"""Prepares text and queries for the index, so that a name is found by its parts and however it is joined."""

import re

from eyas.memory.stopwords import STOPWORDS

MAX_WORDS = 16

_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"\w+")
# Scripts that put no space between words are indexed by the character, and searched as phrases.
_UNSPACED = re.compile("[\u0e01-\u0eff\u3041-\u30ff\u3400-\u9fff\uac00-\ud7a3]")
_DEFINITION = re.compile(
    r"^[ \t]*(?:(?:export|default|pub|public|private|protected|static|final|abstract|async) ){0,4}"
    r"(?:(?:def|class|function|fn|struct|enum|trait|interface|type|module) |func (?:\([^)\n]{1,80}\) )?)(\w+)"
    r"|^(?:export )?(?:const |let |var )?(\w+)(?:: [^=\n]{1,80})? = ",
    re.MULTILINE,
)


def in_parts(text: str) -> str:
    """The tokenizer cuts at underscores and dots by itself."""
    return _HUMP.sub(" ", text if text.isascii() else _UNSPACED.sub(r" \g<0> ", text))


def columns(text: str) -> tuple[str, str, str]:
    """The names that a passage defines, its words in parts, and those that have parts as one."""
    defined = " ".join(map(joined, defined_in(text)))
    parts = in_parts(text)
    return defined, parts, " ".join(map(joined, set(_WORD.findall(text)).difference(_WORD.findall(parts))))


def defined_in(text: str) -> list[str]:
    return [declared or assigned for declared, assigned in _DEFINITION.findall(text)]


def joined(word: str) -> str:
    return word.replace("_", "").lower()


def words_of(query: str) -> list[str]:
    """Without filler words, unless there are no others."""
    words = list(dict.fromkeys(word[:200] for word in _WORD.findall(query) if word.strip("_")))
    return ([word for word in words if word.casefold() not in STOPWORDS] or words)[:MAX_WORDS]


def expression(words: list[str], operator: str) -> str:
    """For FTS5. A word holds no quote, so nothing in it is syntax."""
    spellings = (dict.fromkeys((in_parts(word).lower(), joined(word))) for word in words)
    return f" {operator} ".join("(" + " OR ".join(f'"{one}"' for one in spelt) + ")" for spelt in spellings)
