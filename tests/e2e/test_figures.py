"""Formulas and diagrams."""

from urllib.parse import unquote

from playwright.sync_api import expect

from tests.e2e.axe import assert_accessible
from tests.e2e.browser import answer_texts, button, send
from tests.fakes.provider import Gate

NO_FORMULAS = [
    "It is $5 and $10, or $5-$10, or 5$/10$, or US$3 and A$4.",
    "Use $HOME/$USER, $(pwd)/$(date) and ${A}${B}.",
    "Between $1,000 (at least) and ($2,000).",
]
FORMULAS = r"""Inline $a_1 * b_2 * c$ and \(x^2\), the $n$th. Note \[1\], `$y$` and \$z\$.

So
$$
a
=
b

- c
$$
and \[ \pmb{e} = mc^2 \label{main} \]

$$\frac{1}{$$

$\href{https://example.invalid}{x}$ $\def\a{\a\a}\a$

"""


def test_formulas_are_typeset_while_prices_and_broken_ones_stay_text(visit, provider):
    gate = Gate()
    opening, rest = FORMULAS.split("- c")
    provider.say("\n\n".join(NO_FORMULAS) + "\n\n", opening, gate, "- c" + rest)
    page = visit()
    send(page, "Calculate")
    answer = answer_texts(page)
    expect(answer.locator(".formula-source")).to_have_text("$$ a = b")
    gate.open()
    expect(answer.locator("math")).to_have_text(["a1∗b2∗c", "x2", "n", "a=b−c", "e=mc2"])
    expect(answer.locator("> p")).to_contain_text([*NO_FORMULAS, "Note [1], $y$ and $z$."])
    sources = ["$y$", r"$$\frac{1}{$$", r"$\href{https://example.invalid}{x}$", r"$\def\a{\a\a}\a$"]
    expect(answer.locator("code")).to_have_text(sources)
    expect(answer.locator("a, [href], [id]")).to_have_count(0)


def test_a_diagram_is_an_image_that_fetches_nothing_and_a_broken_one_shows_its_source(visit, daemon, provider):
    leak, gate = f"{provider.origin}/leak", Gate()
    loosened = '%%{init: {"securityLevel": "loose", "htmlLabels": true}}%%'
    provider.say(
        f'```mermaid\n{loosened}\ngraph LR\n  A[Zürich] --> B["<img src={leak} onerror=alert(1)>Bern"]\n',
        gate,
        f'  click A "{leak}"\n```\n\n```mermaid\ngraph LR\n  A --> -->\n```\n',
    )
    requested = []
    page = visit(prepare=lambda page: page.context.on("request", lambda request: requested.append(request.url)))
    send(page, "Draw")
    answer = answer_texts(page)
    expect(answer.locator("pre")).to_contain_text("Zürich")
    assert not [url for url in requested if "diagrams-" in url or "Typeset" in url]
    gate.open()
    picture = answer.get_by_role("img", name="Diagram")
    expect(answer.locator(".diagram-source")).to_contain_text(["A --> -->This diagram could not be drawn"])
    expect(picture).not_to_have_js_property("naturalWidth", 0)
    light = picture.get_attribute("src")
    assert "Zürich" in unquote(light)
    button(page, "Show the source").click()
    expect(answer.get_by_role("figure")).to_contain_text("graph LR")
    page.emulate_media(color_scheme="dark")
    expect(picture).not_to_have_attribute("src", light)
    assert_accessible(page)

    assert [url for url in requested if not url.startswith(daemon.url)] == []
    assert [request for request in provider.requests if "leak" in request.path] == []
    frame = page.request.get(page.locator("iframe").get_attribute("src"))
    assert frame.headers["content-security-policy"].startswith("sandbox allow-scripts;")
