"""Checks a page's accessibility with axe-core."""

from tests.harness import ROOT

AXE = ROOT / "web" / "ui" / "node_modules" / "axe-core" / "axe.min.js"

# Frames are sandboxed, and hold a user's content rather than ours. The page's policy forbids preloading.
RUN = """async ([within, rules]) => {
    const options = { resultTypes: ["violations"], iframes: false, preload: false, ...(rules && { runOnly: rules }) };
    const { violations } = await axe.run(within, options);
    return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 160)} ${node.failureSummary}`));
}"""


def violations(page, within="html"):
    """The serious and critical ones of the page as it is now, light and dark."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text() + "; null")
    # Without motion, no colour is measured in the middle of a fade.
    page.emulate_media(color_scheme="dark", reduced_motion="reduce")
    found = [f"dark: {one}" for one in page.evaluate(RUN, [within, ["color-contrast", "link-in-text-block"]])]
    page.emulate_media(color_scheme="light")
    return found + page.evaluate(RUN, [within, None])


def assert_accessible(page):
    found = violations(page)
    assert not found, "\n".join([page.url, *found])
