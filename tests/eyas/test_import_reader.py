import json
from pathlib import PurePosixPath

import pytest

from eyas.conversations.views import message_view
from eyas.errors import Refusal
from eyas.imports import markdown, reader
from eyas.imports.choosing import choose
from eyas.imports.items import ImportEntry, Order
from tests.fakes.exports import NO_PARENT, as_bytes, chatgpt, claude, node, said, zipped

HELLO = chatgpt("c", "Grüße", q=node("root", "user", "Grüß dich 😀"))


@pytest.fixture
def read(tmp_path):
    def found(content, name="conversations.json"):
        (file := tmp_path / "upload").write_bytes(as_bytes(content))
        return [one for one, _ in reader.read(Order("u", None, None, {name: str(file)}, [], str(tmp_path)))]

    return found


def tree(thread):
    """Each message's text, with its parent's."""
    texts = {message.id: message_view(message).content for message in thread.messages}
    return [(texts.get(one.parent_id), texts[one.id]) for one in thread.messages], texts[thread.head_id]


def test_chatgpt_keeps_branches_and_what_was_shown(read):
    cite = "\ue200cite\ue202turn0search0\ue201"
    references = {"content_references": [{"matched_text": cite, "alt": "([A](https://a.example))"}]}
    canvas = json.dumps({"name": "Plan", "type": "code/python", "content": "go()"})
    export = chatgpt(
        "c",
        None,
        "after",
        system=node("root", "system", "rules"),
        profile=node("system", "user", "about me", metadata={"is_visually_hidden_from_conversation": True}),
        q=node("profile", "user", "Where?", at=1),
        thought=node("q", "assistant", at=2, content_type="thoughts", thoughts=[{"content": "Hm."}]),
        call=node("thought", "assistant", recipient="web.run", content_type="code", text="search()"),
        result=node("call", "tool", "a page"),
        first=node("result", "assistant", f'\ue200entity\ue202["city","Ulm"]\ue201 {cite}', metadata=references),
        after=node("first", "tool", None),
        second=node("thought", "assistant", canvas, at=5, recipient="canmore.create_textdoc"),
        spoken=node("profile", "user", {"content_type": "audio_transcription", "text": "When?"}, None, at=9),
    )
    (thread,) = read([export])
    answer, other = "Ulm ([A](https://a.example))", "**Plan**\n\n```python\ngo()\n```"
    assert tree(thread) == ([(None, "Where?"), ("Where?", answer), ("Where?", other), (None, "When?")], answer)
    assert [message_view(one).thinking for one in thread.messages] == ["", "Hm.", "Hm.", ""]
    assert (thread.title, thread.created_at) == ("Where?", "2023-11-14T22:13:20.500000Z")


def test_claude_with_and_without_parents(read, tmp_path):
    artifact = {"type": "tool_use", "name": "artifacts", "input": {"title": "Poem", "content": "```"}}
    files = {"attachments": [{"file_name": "a.pdf", "extracted_content": "Terms"}], "files": [{"file_name": "b.png"}]}
    branched = claude(
        "new",
        "New",
        said("q", "human", "Read", parent_message_uuid=NO_PARENT, **files),
        said("a", "assistant", {"type": "thinking", "thinking": "Hm."}, "One", parent_message_uuid="q"),
        said("b", "assistant", artifact, {"type": "tool_result", "content": []}, parent_message_uuid="q"),
    )
    flat = claude("old", "", said("q", "human", text="Hi", attachments=None), said("a", "assistant", text="Ho"))
    new, old = read([branched, flat])
    question, poem = "Read\n\n[attachment not imported: b.png]", "**Poem**\n\n````\n```\n````"
    assert tree(new) == ([(None, question), (question, "One"), (question, poem)], poem)
    assert [(one.name, (tmp_path / one.id).read_text()) for one in new.attachments] == [("a.pdf.txt", "Terms")]
    assert tree(old) == ([(None, "Hi"), ("Hi", "Ho")], "Ho")
    assert old.created_at == "2024-05-01T08:00:00.000000Z"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_export_as_an_editor_saves_it(read, encoding):
    text = json.dumps([HELLO], ensure_ascii=False, indent=2).replace("\n", "\r\n")
    assert read(text.encode(encoding)) == read([HELLO]) == read(HELLO)


def test_half_an_emoji_is_dropped_and_whole_ones_survive_every_boundary(read):
    whole = "😀\\ud83d" * 20_000
    (thread,) = read([chatgpt("c", "T", q=node("root", "user", f"a\udc00b\ud83d {whole}"))])
    assert tree(thread)[1] == f"ab {whole}"


def test_what_is_wrong_is_named_and_the_rest_is_read(read):
    def reasons(*given):
        return [one.reason if isinstance(one, ImportEntry) else one.title for one in read(*given)]

    loop = chatgpt("l", "Loop", a=node("b", "user", "x"), b=node("a", "assistant", "y"))
    odd = [{"mapping": None}, 7, {"mapping": {"a": 1}}, loop, HELLO]
    assert reasons(odd) == ["empty", "damaged", "damaged", "damaged", "Grüße"]
    assert reasons(json.dumps([HELLO, HELLO])[:-20]) == ["Grüße", "damaged"]
    assert reasons({"name": "a package"}) == ["not_an_export"]
    assert reasons("Grüße".encode("cp1252"), "a.md") == ["encoding"]
    assert reasons(zipped({"a.md": "text"})[:-30], "a.zip") == ["archive"]
    with pytest.raises(Refusal, match="100 times"):
        read(zipped({"conversations.json": b" " * 65 * 2**20}), "bomb.zip")


def test_a_long_file_becomes_notes_named_by_their_sections():
    sections = [f"## {name}\n\n```sh\n# no heading\n```\n\n" + f"{name} grow well here. " * 150 for name in "ABC"]
    text = "---\ntitle: 'Garden'\n---\n\n" + "\n\n".join(sections) + "\n\n" + "".join(map(str, range(2000)))
    parts = markdown.parts(Order("u", None, None, {}, [], None), PurePosixPath("g.md"), text.encode())
    assert {part.title for part in parts} == {"Garden", "Garden: A", "Garden: B", "Garden: C"}
    assert "".join("".join(part.text for part in parts).split()) == "".join(text.split())
    assert max(len(part.text) for part in parts) < markdown.PART_LENGTH + 100


def test_only_what_can_be_imported_is_worth_uploading():
    wanted = ["a.zip", "a.json", "v/a.md", "v/s/SKILL.md", "v/s/bin/run.py", "v/conversations.json", "v/file-A1.png"]
    withheld = {".env": "credentials", "v/s/token.json": "credentials", "v/b.zip": "nested_archive"}
    withheld |= dict.fromkeys(("v/user.json", "v/s2/run.py"), "other_type")
    chosen, rest = choose([*wanted, *withheld, "v/.git/a.md", "v/.git/b"])
    assert (sorted(chosen), rest) == (sorted(wanted), withheld | {"v/.git": "left_out"})
    assert choose(["v/file-taxes.pdf"]) == ([], {"v/file-taxes.pdf": "other_type"})


def test_an_unknown_sender_does_not_pass_for_the_assistant(read):
    (thread,) = read([claude("c", "", said("q", "human", "Hi"), said("s", "moderator", "Closed"))])
    assert tree(thread)[1] == "[unknown sender: moderator]\n\nClosed"
