"""Walks the page and shoots what it finds. It goes by addresses, roles and icons, so any language will do."""

from tests.e2e.browser import OVERFLOWING
from tests.e2e.test_accessibility import ADDRESSES, GO, UNTIL_QUIET
from tests.harness import OWNER

DIALOG = "dialog[open]"
# What opens from a conversation, by the button that opens it.
OPENERS = {
    "composition": ".context-gauge",
    "menu": ".top-controls > button:last-of-type",
    "enhancer": ".dock button:has(.lucide-wand-sparkles)",
    "models": "main .picker[aria-haspopup=listbox]",
}


class Tour:
    def __init__(self, page, folder, variant, wanted):
        self.page, self.folder, self.variant, self.wanted = page, folder, variant, wanted
        self._arriving = set()
        page.on("request", lambda request: "/assets/" in request.url and self._arriving.add(request))
        for end in ("requestfinished", "requestfailed"):
            page.on(end, lambda request: self._arriving.discard(request))

    def settle(self):
        self.page.evaluate(UNTIL_QUIET)
        while self._arriving:
            self.page.evaluate(UNTIL_QUIET)

    def shoot(self, name):
        if not self.wanted.search(f"{name}.{self.variant}"):
            return
        self.page.mouse.move(0, 200)
        self.settle()
        if self.page.evaluate(OVERFLOWING):
            print(f"{name}.{self.variant} scrolls sideways")
        for scheme in ("dark", "light"):
            self.page.emulate_media(color_scheme=scheme)
            self.page.screenshot(path=self.folder / f"{name}.{self.variant}.{scheme}.png", animations="disabled")

    def go(self, address):
        self.page.evaluate(GO, address)
        self.settle()

    def opened_by(self, selector, name):
        opener = self.page.locator(selector).locator("visible=true").first
        if self.wanted.search(f"{name}.{self.variant}") and opener.count():
            opener.click()
            self.shoot(name)
            self.page.keyboard.press("Escape")

    def entry(self, address, name):
        self.page.goto(address)
        self.page.locator("[name=password]").wait_for()
        self.shoot(name)

    def set_up(self, link):
        self.page.goto(link)
        for name, text in (OWNER | {"again": OWNER["password"]}).items():
            self.page.locator(f"[name={name}]").fill(text)
        self.page.keyboard.press("Enter")
        self.page.locator(".way").first.wait_for()
        self.shoot("setup-ways")

    def log_in(self):
        self.entry("/", "login")
        self.page.request.post("/api/v1/auth/login", data=OWNER)
        self.page.goto("/")
        self.page.locator("nav").wait_for(state="attached")

    def pages(self, prefix="", beyond=()):
        """Those in the sidebar and their tabs, each with what its plus button opens."""
        self.go("/")
        self.opened_by(".sidebar-toggle", f"{prefix}sidebar")
        self.page.evaluate("document.querySelectorAll('.nav-fold[aria-expanded=false]').forEach((one) => one.click())")
        self.page.evaluate(UNTIL_QUIET)
        addresses = [*self.page.locator("nav a:not([href^='/conversations/'])").evaluate_all(ADDRESSES), *beyond]
        self.page.evaluate("document.querySelectorAll('.nav-fold').forEach((one) => one.click())")
        for address in addresses:
            name = prefix + ("-".join(part for part in address.split("/") if 0 < len(part) < 20) or "home")
            name += "-one" if address in beyond else ""
            self.go(address)
            self.shoot(name)
            addresses += [tab for tab in self.page.locator(".tabs a").evaluate_all(ADDRESSES) if tab not in addresses]
            if not prefix and address not in beyond:
                self.opened_by("main button:enabled:has(.lucide-plus)", f"{name}-new")

    def conversations(self, ids):
        for name, conversation in ids.items():
            self.go(f"/conversations/{conversation}")
            if name == "diagram":
                self.page.locator(".markdown img").wait_for()
            self.shoot(f"chat-{name}")
        self.go(f"/conversations/{ids['agent']}")
        for name, selector in OPENERS.items():
            self.opened_by(selector, f"chat-{name}")
        self.page.keyboard.press("Control+k")
        self.page.locator(f"{DIALOG} input").fill("pay")
        self.page.locator(f"{DIALOG} mark").first.wait_for()
        self.shoot("chat-palette")
        self.page.keyboard.press("Escape")

        for index, tab in enumerate(self.rail(ids["agent"]).get_by_role("tab").all()):
            tab.click()
            self.shoot(f"rail-{index + 1}")
        self.rail(ids["race"]).get_by_role("tab").last.click()
        self.shoot("rail-race")
        rail = self.rail(ids["team"])
        rail.get_by_role("tab").first.click()
        if not rail.locator(".runtime[open]").count():
            rail.locator(".runtime > summary").click()
        self.shoot("rail-team")
        self.opened_by(".runtime-body button", "rail-team-dashboard")

    def rail(self, conversation):
        self.go(f"/conversations/{conversation}")
        self.page.locator(".top-controls").wait_for()
        if not self.page.locator(".rail").count():
            self.page.locator("button:has(.lucide-panel-right)").click()
        self.page.get_by_role("tablist").wait_for()
        return self.page.locator(".rail")
