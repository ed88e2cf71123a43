import codecs

import pytest

from eyas.errors import Refusal
from eyas.skills import document, in_use, library, uploads
from eyas.skills.document import Document
from eyas.tools.tool import ToolError
from tests.fakes.exports import zipped

CLEAN = "---\nname: Déploy\ndescription: Ships it\ntrigger_patterns:\n  - '\\bship\\b'\n---\nFirst.\n\n---\nThen.\n"
READ = Document("Déploy", "Ships it", (r"\bship\b",), "First.\n\n---\nThen.")


def parsed(content):
    return document.parse(document.decoded(content if isinstance(content, bytes) else content.encode()), "file")


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
        CLEAN.rstrip(),
        CLEAN.replace(" ", "\xa0"),
        "\n\n" + CLEAN.replace("---\nname", "--- \nname"),
        CLEAN.replace("  - ", "\t- "),
        CLEAN.replace("'\\bship\\b'", '"\\bship\\b"'),
        CLEAN.replace(":\n  - ", ": "),
        CLEAN.replace("Ships it", ">\n  Ships\n  it"),
        CLEAN.replace("Ships it", "Ships\n  it\nargument-hint: [env] [tag]\nmetadata:\n  version: 1.0"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    assert parsed(saved) == READ


@pytest.mark.parametrize("prose", ["Use when: it's late", "[beta] ships", "Fixes bug #12", "*Never* on Fridays", "no"])
def test_an_unquoted_description_is_taken_as_written(prose):
    assert parsed(CLEAN.replace("Ships it", prose)).description == prose


@pytest.mark.parametrize(
    ("saved", "code", "line"),
    [
        ("", "skill_no_front_matter", 1),
        ("\n# Title\n", "skill_no_front_matter", 2),
        ("---\nname: x\n", "skill_front_matter_open", 1),
        (CLEAN.encode("cp1252"), "skill_encoding", 2),
        (CLEAN.replace("Ships it", '"Ships it'), "skill_yaml", 3),
        (CLEAN.replace("description: ", "description "), "skill_yaml", 3),
        (CLEAN.replace("description: Ships it", "name: again"), "skill_yaml", 3),
        (CLEAN.replace("description", "about"), "skill_no_description", 1),
        (CLEAN.replace("ship\\b", "(ship"), "skill_pattern", 5),
        (CLEAN.replace("\\bship\\b", ".*"), "skill_pattern", 5),
        (CLEAN.partition("First")[0], "skill_no_instructions", 6),
        (CLEAN + "x" * document.MAX_BYTES, "skill_too_large", 1),
    ],
    ids=lambda value: value if isinstance(value, str) and value.startswith("skill_") else "",
)
def test_a_broken_file_is_refused_with_its_line(saved, code, line):
    with pytest.raises(Refusal) as refused:
        parsed(saved)
    assert (refused.value.code, refused.value.values["line"]) == (code, line)


def test_files_folders_collections_and_links_load_beside_a_broken_one(tmp_path):
    root = tmp_path / "skills"
    for path in (
        "skills/a.md",
        "skills/b/SKILL.md",
        "skills/repo/skills/c/SKILL.md",
        "skills/z/a/SKILL.md",
        "d/SKILL.md",
    ):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(CLEAN)
    for path in ("bad.md", "README.md", "b/reference.md", "repo/notes.md", ".a.md"):
        (root / path).write_text("# No front matter")
    (root / "d").symlink_to(tmp_path / "d")
    found = library.scan(root)
    assert sorted(found.skills) == ["a", "b", "c", "d"]
    assert [(one.id, one.problem.code) for one in found.broken] == [
        ("bad", "skill_no_front_matter"),
        (None, "skill_name_taken"),
    ]
    library.delete(root, "d")
    library.delete(root, "b")
    assert (tmp_path / "d/SKILL.md").exists() and not (root / "b").exists()
    assert sorted(library.scan(root).skills) == ["a", "c"]


def test_an_archive_becomes_a_folder_whose_files_alone_can_be_read(tmp_path):
    root = tmp_path / "skills"
    archive = zipped({"x/SKILL.md": CLEAN, "x/docs/long.md": "line\n" * 20_000, "x/logo.png": b"\0", "__MACOSX/x": ""})
    assert uploads.add_upload(root, "x.zip", archive) == "déploy"
    text, folders = in_use.briefing(root, {"déploy": True})
    assert "First." in text and "logo.png, docs/long.md" in text
    folder = folders["déploy"]
    assert in_use.read_beside(folder, "docs/long.md", 1).endswith("line\n[It goes on at line 9601.]")
    assert in_use.read_beside(folder, "docs/long.md", 20_000) == "line"
    (tmp_path / "other").write_text("private")
    (folder / "link").symlink_to(tmp_path / "other")
    for path in ("../../other", str(tmp_path / "other"), "link", "logo.png", "docs", "absent"):
        with pytest.raises(ToolError):
            in_use.read_beside(folder, path, 1)


@pytest.mark.parametrize(
    ("files", "code"),
    [
        ({"notes.md": CLEAN}, "skill_archive"),
        ({"a/SKILL.md": CLEAN, "b/SKILL.md": CLEAN}, "skill_archive"),
        ({"SKILL.md": CLEAN, "../../out": "x"}, "invalid_request"),
        ({"SKILL.md": CLEAN, "big": bytes(uploads.MAX_BYTES)}, "too_large"),
    ],
)
def test_a_bad_archive_leaves_nothing_behind(tmp_path, files, code):
    with pytest.raises(Refusal) as refused:
        uploads.add_upload(tmp_path / "skills", "x.zip", zipped(files))
    assert refused.value.code == code
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []
