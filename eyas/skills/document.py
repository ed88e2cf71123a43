"""Reads a skill's file: YAML front matter, and then its instructions."""

import re

import yaml
from msgspec import Struct

from eyas.errors import Refusal
from eyas.folders.encodings import encoding_of
from eyas.privacy.custom import problem_with
from eyas.text import one_line, with_plain_line_ends

MAX_BYTES = 256 * 2**10
MAX_FRONT_MATTER = 16 * 2**10
MAX_NAME = 100
MAX_PATTERNS = 100
PATTERN_KEYS = ("trigger_patterns", "triggerPatterns", "trigger-patterns")

# A key whose value is neither quoted nor a block, with the lines that continue it.
_PLAIN_VALUE = re.compile(r"""^([\w-]+): +([^\s"'|>].*(?:\n+ +\S.*)*)""", re.MULTILINE)


class Document(Struct, frozen=True):
    name: str
    description: str
    patterns: tuple[str, ...]
    instructions: str


def broken(code: str, line: int, message: str, detail: str | None = None) -> Refusal:
    return Refusal(400, code, f"Line {line}: {message} {detail or ''}".strip(), line=line, detail=detail)


def decoded(content: bytes) -> str:
    """With plain line ends."""
    if len(content) > MAX_BYTES:
        raise broken("skill_too_large", 1, "A skill may take 256 KiB. Move the rest into files beside it.")
    mark, encoding = encoding_of(content)
    content = content.removeprefix(mark)
    try:
        text = content.decode(encoding)
        if "\0" in text:
            raise UnicodeDecodeError(encoding, content, content.index(0), 0, "a null character")
    except UnicodeDecodeError as error:
        line = content[: error.start].count(b"\n") + 1
        raise broken("skill_encoding", line, "This is not UTF-8 text. Save the file as UTF-8.") from None
    return with_plain_line_ends(text)


def parse(text: str, default_name: str) -> Document:
    """Raises a Refusal that names the line."""
    lines = text.split("\n")
    opening = next((index for index, line in enumerate(lines) if line.strip()), 0)
    if lines[opening].strip() != "---":
        raise broken("skill_no_front_matter", opening + 1, "Begin with a line ---, then name and description.")
    closing = next((i for i in range(opening + 1, len(lines)) if lines[i].rstrip() in ("---", "...")), None)
    if closing is None or len(front := "\n".join(lines[opening + 1 : closing])) > MAX_FRONT_MATTER:
        raise broken("skill_front_matter_open", opening + 1, "End the front matter with a line ---.")
    # With blank lines in place of what precedes it, YAML counts lines as the file does.
    fields = _fields("\n" * (opening + 1) + front)
    name, description = (one_line(_text(fields[key])) if key in fields else "" for key in ("name", "description"))
    if not description:
        raise broken("skill_no_description", opening + 1, "Add a description to the front matter.")
    if not (instructions := "\n".join(lines[closing + 1 :]).strip()):
        raise broken("skill_no_instructions", closing + 1, "Write the instructions below the front matter.")
    listed = next((fields[key] for key in PATTERN_KEYS if key in fields), None)
    return Document((name or default_name)[:MAX_NAME], description, _patterns(listed), instructions)


def _fields(front: str) -> dict[str, yaml.Node]:
    front = front.replace("\t", "  ").replace("\xa0", " ")
    front = _PLAIN_VALUE.sub(_quoted, front)
    try:
        root = yaml.compose(front, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        # An unclosed quote or bracket is noticed only at the end.
        at_end = error.problem_mark is None or error.problem_mark.index >= len(front)
        mark = error.context_mark if at_end or "simple key" in (error.context or "") else None
        mark = mark or error.problem_mark
        raise _not_yaml(mark.line + 1 if mark else 1, error.problem) from None
    except yaml.reader.ReaderError as error:
        raise _not_yaml(front.count("\n", 0, error.position) + 1, error.reason) from None
    except RecursionError:
        raise _not_yaml(1, "nested too deeply") from None
    if root is None:
        return {}
    if not isinstance(root, yaml.MappingNode):
        raise _not_yaml(root.start_mark.line + 1, "expected lines like `name: value`")
    fields: dict[str, yaml.Node] = {}
    for key, value in root.value:
        if fields.setdefault(_text(key), value) is not value:
            raise _not_yaml(key.start_mark.line + 1, f"`{key.value}` is given twice")
    return fields


def _quoted(found: re.Match[str]) -> str:
    """People write prose there, with colons, brackets and hashes that YAML would take for its own."""
    key, value = found.groups()
    if key in PATTERN_KEYS or value.startswith("# "):
        return found[0]
    if key == "name":
        value = re.sub(r" +#.*", "", value)
    escaped = value.replace("'", "''")
    return f"{key}: '{escaped}'"


def _patterns(listed: yaml.Node | None) -> tuple[str, ...]:
    nodes = listed.value if isinstance(listed, yaml.SequenceNode) else [listed] if listed else []
    patterns = []
    for number, node in enumerate(nodes, start=1):
        # In double quotes, YAML reads \b as a backspace.
        if pattern := _text(node).replace("\b", r"\b").strip():
            problem = f"A skill may have {MAX_PATTERNS} patterns." if number > MAX_PATTERNS else problem_with(pattern)
            if problem:
                raise broken("skill_pattern", node.start_mark.line + 1, "This pattern cannot be used.", problem)
            patterns.append(pattern)
    return tuple(patterns)


def _text(node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise _not_yaml(node.start_mark.line + 1, "expected text; put it in single quotes")
    # An escape can spell half a surrogate pair.
    return str(node.value).encode(errors="ignore").decode()


def _not_yaml(line: int, problem: str | None) -> Refusal:
    return broken("skill_yaml", line, "The front matter is not valid YAML.", problem)
