"""Turns the HTML on stdin into Markdown on stdout.

    python -I html_text.py URL [CHARSET]

A stranger's page can make a parser take any time and memory, so this runs as a script, and imports nothing of EYAS.
"""

import contextlib
import re
import resource
import sys
from pathlib import Path
from urllib.parse import urljoin

MAX_MEMORY = 2**30
_UNREAD = "title, script, style, template, noscript, svg, iframe, nav, select, [hidden]"


def readable(html: bytes, url: str, charset: str | None) -> str:
    from bs4 import BeautifulSoup
    from markdownify import MarkdownConverter

    page = BeautifulSoup(html, "html.parser", from_encoding=charset)
    title = page.title.get_text(" ", strip=True) if page.title else ""
    for element in page.select(_UNREAD):
        element.extract()
    for image in page.select("img"):
        image.replace_with(str(image.get("alt", "")))
    for link in page.select("a[href]"):
        with contextlib.suppress(ValueError):
            link["href"] = urljoin(url, str(link["href"]))
    converter = MarkdownConverter(heading_style="ATX", bullets="-", escape_underscores=False, escape_asterisks=False)
    try:
        text = converter.convert_soup(page)
    except RecursionError:
        text = page.get_text("\n", strip=True)
    return re.sub(r"\n{3,}", "\n\n", f"{title}\n\n{text}").strip()


if __name__ == "__main__":
    # -I hides a `pip install --user`, which puts the libraries beside the eyas package.
    sys.path.append(str(Path(__file__).parents[3]))
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    result = readable(sys.stdin.buffer.read(), sys.argv[1], next(iter(sys.argv[2:]), None))
    sys.stdout.buffer.write(result.encode(errors="replace"))
