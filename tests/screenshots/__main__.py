"""Pictures of every page, from a new install on: `python -m tests.screenshots FOLDER [PATTERN [VARIANT…]]`.

Each is named like `board.de-380.dark.png`. With a pattern, only those are taken whose `board.de-380` it matches.
A variant is a language and a width, like `de-380`.
"""

import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.e2e.browser import chromium
from tests.e2e.test_accessibility import COUNT_REQUESTS
from tests.fakes.provider import FakeProvider
from tests.harness import OWNER, Daemon
from tests.screenshots.content import Shop
from tests.screenshots.tour import Tour

VARIANTS = ["en-1440", "de-380", "de-1440", "en-380"]


def main(folder, pattern="", *variants):
    Path(folder).mkdir(parents=True, exist_ok=True)

    def tours():
        for variant in variants or VARIANTS:
            language, width = variant.split("-")
            is_phone = int(width) < 500
            viewport = {"width": int(width), "height": 760 if is_phone else 860}
            with browser.new_context(
                base_url=daemon.url, locale=language, viewport=viewport, has_touch=is_phone
            ) as own:
                own.add_init_script(COUNT_REQUESTS)
                yield Tour(own.new_page(), Path(folder), variant, re.compile(pattern))

    with (
        TemporaryDirectory() as home,
        FakeProvider() as provider,
        Daemon(Path(home), EYAS_SETUP_USERNAME=None, EYAS_SETUP_PASSWORD=None) as daemon,
        chromium() as browser,
    ):
        for tour in tours():
            tour.entry(daemon.link, "setup")
        for tour in tours():
            tour.set_up(daemon.link)
            break
        daemon.api = daemon.login(OWNER["username"])
        for tour in tours():
            tour.log_in()
            tour.pages("empty-")
        shop = Shop(daemon, provider)
        for tour in tours():
            tour.log_in()
            tour.conversations(shop.conversations)
            tour.pages(beyond=[f"/board/{shop.project['id']}", "/providers/vllm", f"/design/{shop.design}"])


main(*sys.argv[1:])
