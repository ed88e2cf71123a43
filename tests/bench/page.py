"""The page's size and speed in Chromium: `python -m tests.bench page`."""

import inspect
import json
import re
import time
from pydoc_data.topics import topics
from statistics import median

from playwright.sync_api import expect

from tests.e2e.browser import answers, send
from tests.fakes.provider import Gate
from tests.harness import OWNER
from tests.histories import long_conversation

TOKENS, TOKENS_PER_SECOND = 20_000, 1_000
PROSE = [" ".join(part.split()) for topic in topics.values() for part in topic.split("\n\n") if len(part) > 200]
CODE = inspect.getsource(inspect).replace("```", "").splitlines()

# From the click until the frame after the one that shows the last message.
OPEN = """([link, last]) => new Promise((resolve) => {
    const since = performance.now();
    const look = () => requestAnimationFrame(() =>
        document.getElementById(last) ? setTimeout(() => resolve(performance.now() - since)) : look());
    document.querySelector(`a[href="${link}"]`).click();
    look();
})"""


def section(index, lines):
    code = "\n".join(CODE[index * 20 : index * 20 + lines])
    items = "".join(f"- **Point {one}:** {PROSE[index + one][:90]}\n" for one in range(3))
    return f"## Part {index}\n\n{PROSE[index]}\n\n{items}\n```python\n{code}\n```\n\n"


def logged_in(browser, daemon, **options):
    page = browser.new_context(base_url=daemon.url, **{"locale": "en-US", **options}).new_page()
    assert page.request.post("/api/v1/auth/login", data=OWNER).ok
    return page


def first_load(browser, daemon, path, locale):
    """Kilobytes, headers included, until the network is quiet."""
    page = logged_in(browser, daemon, locale=locale)
    page.goto(path, wait_until="networkidle")
    size = sum(page.evaluate("performance.getEntries().map((entry) => entry.transferSize ?? 0)")) / 1000
    page.context.close()
    return size


def thread_time(devtools):
    return (
        next(one["value"] for one in devtools.send("Performance.getMetrics")["metrics"] if one["name"] == "ThreadTime")
        * 1000
    )


def opening(browser, daemon):
    """Milliseconds by the clock and of the main thread's CPU, in a fresh page each time."""
    texts = [section(index % 100, 20) if index % 2 else PROSE[index % 100][:200] for index in range(5_000)]
    conversation, ids = long_conversation(daemon, texts, title="Long")
    times, cpu = [], []
    for _ in range(5):
        page = logged_in(browser, daemon)
        page.goto("/", wait_until="networkidle")
        devtools = page.context.new_cdp_session(page)
        devtools.send("Performance.enable")
        before = thread_time(devtools)
        times.append(page.evaluate(OPEN, [f"/conversations/{conversation}", f"message-{ids[-1]}"]))
        cpu.append(thread_time(devtools) - before)
        page.context.close()
    return median(times), median(cpu)


class Pause(Gate):
    def hold(self, connection):
        time.sleep(10 / TOKENS_PER_SECOND)


def paced(tokens):
    for start in range(0, len(tokens), 10):
        yield from tokens[start : start + 10]
        yield Pause()


def longest_task(browser, daemon, provider):
    """Milliseconds by the clock and of CPU, while prose, short blocks of code and one of 600 lines stream in."""
    text = "".join(section(index, 600 if index == 20 else 25) for index in range(100))
    provider.say(*paced(re.findall(r"\s*\S{1,5}", text)[:TOKENS]))
    page = logged_in(browser, daemon)
    page.goto(f"/conversations/{daemon.api.new_conversation()}", wait_until="networkidle")
    send(page, "Write")
    browser.start_tracing(page=page, categories=["disabled-by-default-devtools.timeline"])
    # Asked from outside, since Playwright's own waiting would work on the page's main thread.
    conversation = page.url.rsplit("/", 1)[1]
    time.sleep(TOKENS / TOKENS_PER_SECOND)
    daemon.api.sse("GET", f"/conversations/{conversation}/stream").finish()
    time.sleep(1)
    events = json.loads(browser.stop_tracing())["traceEvents"]
    expect(answers(page)).to_have_attribute("aria-busy", "false")
    assert page.locator(".hljs-keyword").count() > 500
    threads = {(one["pid"], one["tid"]) for one in events if one.get("args", {}).get("name") == "CrRendererMain"}
    tasks = [one for one in events if one["name"] == "RunTask" and (one["pid"], one["tid"]) in threads]
    return max(one.get("dur", 0) for one in tasks) / 1000, max(one.get("tdur", 0) for one in tasks) / 1000
