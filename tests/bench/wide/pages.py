"""Every page and tab that the sidebar leads to, and the unusual conversations: from navigation to content."""

from tests.bench.page import logged_in, thread_time
from tests.e2e.browser import ADDRESSES, COUNT_REQUESTS, GO, UNTIL_QUIET, sidebar_link

# Those that list or count all that there is.
LISTS = ("/agents", "/board", "/design", "/observability/context", "/observability/god-mode", "/routines", "/skills")


def time_all(stopwatch, samples, browser):
    page = logged_in(browser, stopwatch.daemon)
    page.add_init_script(COUNT_REQUESTS)
    (devtools := page.context.new_cdp_session(page)).send("Performance.enable")

    def go(address):
        page.evaluate(GO, address)
        page.evaluate(UNTIL_QUIET)
        return ()

    def time(name, address, *, grows=False):
        stopwatch.time(
            f"page {name}",
            lambda: go(address),
            prepare=lambda: go("/nowhere"),
            other_cpu=lambda: thread_time(devtools) / 1000,
            rounds=2,
            grows=grows,
        )

    page.goto("/")
    sidebar_link(page, "Actors").wait_for()
    addresses = list(dict.fromkeys(page.locator("nav a:not([href^='/conversations/'])").evaluate_all(ADDRESSES)))
    for address in addresses:
        time(address, address, grows=address in LISTS)
        addresses += [tab for tab in page.locator(".tabs a").evaluate_all(ADDRESSES) if tab not in addresses]
    time("of the largest board", f"/board/{samples.largest_project}", grows=True)
    for name, conversation in (samples.shop.conversations | samples.unusual).items():
        time(f"of a conversation: {name}", f"/conversations/{conversation}", grows=name in samples.unusual)
    page.context.close()
