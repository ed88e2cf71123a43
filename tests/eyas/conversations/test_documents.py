import io
import subprocess
import sys
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from eyas.conversations import documents
from eyas.conversations.documents import CUT, MAX_TEXT_BYTES, UNKNOWN, WORD, Unreadable, media_type, text_of
from tests.harness import clean_environment


def pdf(*pages, password=None):
    def entries(**values):
        return DictionaryObject({NameObject(f"/{name}"): value for name, value in values.items()})

    writer, stored = PdfWriter(), io.BytesIO()
    for text in pages:
        page, content = writer.add_blank_page(200, 200), ContentStream(None, None)
        font = entries(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
        page[NameObject("/Resources")] = entries(Font=entries(F=font))
        content.set_data(f"BT /F 12 Tf ({text}) Tj ET".encode())
        page.replace_contents(content)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(stored)
    return stored.getvalue()


def word():
    document, stored = docx.Document(), io.BytesIO()
    paragraph = document.add_paragraph("Größe\tis ")
    paragraph._p.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>small</w:delText></w:r></w:del>"))
    paragraph._p.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>large</w:t></w:r></w:ins>"))
    table = document.add_table(2, 3)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Item"
    for (row, column), text in {(0, 2): "Price", (1, 0): "Tea\nleaves", (1, 2): "4"}.items():
        table.cell(row, column).text = text
    document.add_paragraph("The end")
    document.sections[0].footer.paragraphs[0].text = "Draft"
    document.save(stored)
    return stored.getvalue()


def archive(name):
    stored = io.BytesIO()
    with zipfile.ZipFile(stored, "w") as zipped:
        zipped.writestr(name, "x")
    return stored.getvalue()


def child(tmp_path, content, before=""):
    (tmp_path / "file").write_bytes(content)
    start = ["-m", documents.__name__]
    if before:
        start = ["-c", f"import sys, {documents.__name__} as d\n{before}\nsys.exit(d.main(sys.argv[1]))"]
    command = [sys.executable, *start, tmp_path / "file"]
    done = subprocess.run(command, env=clean_environment(tmp_path, LANG="C"), capture_output=True)
    return done.returncode, done.stdout.decode()


@pytest.mark.parametrize(
    "content", [*("één\r\n2".encode(c) for c in ("utf-8", "utf-8-sig", "utf-16")), "\ufeffÉén\n2".encode("utf-16-be")]
)
def test_plain_text(content):
    assert text_of(io.BytesIO(content)).lower() == "één\n2"


@pytest.mark.parametrize("password", [None, ""])
def test_pdf(password):
    assert text_of(io.BytesIO(pdf("First", "Second", password=password))) == "First\n\nSecond\n\n"


def test_word_with_a_table_and_tracked_changes():
    assert text_of(io.BytesIO(word())) == (
        "Größe\tis large\n| Item | | Price |\n| Tea leaves |  | 4 |\nThe end\n\nDraft\n"
    )


UNREADABLE = {
    "binary": [b"\x7fELF\0\0", b"caf\xe9 au lait", "no mark".encode("utf-16-le"), archive("xl/workbook.xml")],
    "encrypted": [pdf("a", password="secret"), b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le")],
    "no_text": [b"", b" \n", pdf("")],
    "damaged": [pdf("a")[:200], word()[:2000], archive("word/document.xml")],
}


@pytest.mark.parametrize("code", UNREADABLE)
def test_unreadable_files(code):
    for content in UNREADABLE[code]:
        with pytest.raises(Unreadable, match=code):
            text_of(io.BytesIO(content))


def test_the_child_prints_capped_text_or_a_code(tmp_path):
    assert child(tmp_path, "€".encode() * MAX_TEXT_BYTES) == (0, "€" * (MAX_TEXT_BYTES // 3 - 80) + CUT)
    assert child(tmp_path, pdf("First")) == (0, "First\n\n")
    assert child(tmp_path, b"%PDF-1.7 and no more") == (1, "damaged\n")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits memory")
def test_the_child_keeps_what_it_had_when_time_or_memory_runs_out(tmp_path):
    parser = "def pieces(file):\n yield {!r}\n {}\nd._pieces = pieces"
    assert child(tmp_path, b"", parser.format("a b", "d.signal.raise_signal(d.signal.SIGALRM)")) == (0, "a " + CUT)
    assert child(tmp_path, b"", parser.format("", "bytes(d.MAX_MEMORY)")) == (1, "damaged\n")


@pytest.mark.parametrize(
    ("head", "name", "expected"),
    [
        (b"%PDF-1.7", "a.txt", "application/pdf"),
        (b"\x89PNG\r\n\x1a\n", "a.html", "image/png"),
        (b"PK\x03\x04", "A.DOCX", WORD),
        (b"PK\x03\x04", "a.xlsx", "application/zip"),
        (b"<svg>", "a.svg", "image/svg+xml"),
        (b"cut at \xc3", "a.png", "text/plain"),
        ("a,b".encode("utf-16"), "a.csv", "text/csv"),
        (b"\0\1", "a.md", UNKNOWN),
        (b"\xe9\xe9", "a.md", UNKNOWN),
    ],
)
def test_media_type(head, name, expected):
    assert media_type(head, name) == expected
