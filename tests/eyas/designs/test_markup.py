import pytest

from eyas.designs import frame, markup
from eyas.tools.tool import ToolError

LONG = (
    f'<!doctype html>\n<![odd]><title>Shop</title><main id="page"><h1>Cart</h1><p>{"filler " * 5000}<br>'
    f'<div id="total"><div>12 €</div><img id="logo" src="data:image/png;base64,{"A" * 9000}"></div></main>'
)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ('<?xml version="1.0"?>\r\n<!-- drawn -->\n<!DOCTYPE svg PUBLIC "a" "b" [<!ENTITY x "y">]>\n<svg>', "svg"),
        ("<svg\nviewBox='0 0 1 1'/>", "svg"),
        ("<!doctype html><svg></svg>", "html"),
        ("", "html"),
    ],
)
def test_the_kind_follows_from_the_markup(text, kind):
    assert markup.kind_of(text) == kind


def test_a_long_design_travels_as_an_outline_whose_offsets_can_be_read():
    assert markup.brief("<p>Short</p>") == "<p>Short</p>"
    outline = {label: int(at) for at, label in (line.split(": ") for line in markup.brief(LONG).splitlines()[1:])}
    assert list(outline) == ["title Shop", "main#page", "h1 Cart", "div#total", "img#logo"]
    total = '<div id="total"><div>12 €</div><img id="logo" src="data:image/png;base64,…"></div>'
    assert markup.part(LONG, "#total", 0) == total
    assert markup.part(LONG, "", outline["div#total"]) == f"{total}</main>"

    first, _, note = markup.part(LONG, "page", 0).rpartition("\n")
    rest = markup.part(LONG, "page", int(note.removeprefix("[It goes on at offset ").removesuffix(".]")))
    assert (first + rest).count("filler ") == 5000 and rest.endswith("</main>")
    for element, offset in (("absent", 0), ("", 10**6)):
        with pytest.raises(ToolError):
            markup.part(LONG, element, offset)


def test_a_frame_has_no_link_hint_or_frame_that_a_browser_would_connect_for():
    page = frame.page('<LINK rel=preconnect href=//x><a\nhref="//x">a</a><iframe/srcdoc=x></iframe><article><linked>')
    assert (
        page == '<basefont rel=preconnect href=//x><a href="#"\nhref="//x">a</a><div/srcdoc=x></div><article><linked>'
    )
