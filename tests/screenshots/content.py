"""A made-up web shop's week of work, put into a daemon through its API and a scripted model."""

import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.fakes import mcp_admin, streams
from tests.fakes.agent import allow, calling, read, run, write
from tests.fakes.crew import Crew, specialist, states
from tests.fakes.mcp_server import stdio, tool
from tests.fakes.provider import Gate, chat_answer
from tests.fakes.racing import lay_out, vote
from tests.fakes.teams import noting, phase, proposing
from tests.harness import eventually

MODELS = ["scripted-large", "scripted-small"]
BROKEN = "    lines = [cents(price * rate) for price in prices]\n    return sum(lines)"
MENDED = "    return cents(sum(prices) * rate)"
FILES = {
    "cart.py": "from decimal import Decimal\n\n\ndef cents(amount):\n    return amount.quantize(Decimal('0.01'))\n\n\n"
    f"def total(prices, percent=0):\n    rate = Decimal(100 - percent) / 100\n{BROKEN}\n",
    "test_cart.py": "from decimal import Decimal\nfrom unittest import TestCase\n\nfrom cart import total\n\n\n"
    "class Discounts(TestCase):\n    def test_rounding(self):\n"
    "        self.assertEqual(total([Decimal('3.35')] * 3, 15), Decimal('8.54'))\n",
    "emails/welcome.md": "Welcome.\n",
}
FIXED = """Fixed, and the test passes. The discount is now rounded **once, on the total**:

| Cart | Discount | Before | Now |
|---|---|---|---|
| 3 × 3.35 | 15% | 8.55 | **8.54** |"""
FLOW = """Payment is confirmed by the **webhook**, never by the redirect:

```mermaid
flowchart LR
  Cart --> Checkout --> Provider[Payment provider]
  Provider -- webhook --> Paid[Order paid]
  Provider -- timeout --> Retry --> Provider
```

| Event | Order becomes | Customer gets |
|---|---|---|
| `payment.succeeded` | paid | the invoice |
| `payment.failed` | open | a link to try again |

Retry $n$ waits $30 \\cdot 2^n$ seconds:

```python
def delay(attempt: int) -> int:
    return min(30 * 2**attempt, 3600)  # at most an hour
```"""
PLAN = """{"goal": "Move orders to the new table without downtime", "rollback": "Read from the old table again",
"steps": [{"title": "Write to both tables", "successCriteria": "New orders appear in both"},
{"title": "Copy the old rows in batches", "successCriteria": "The counts match"}, {"title": "Switch the reads"}]}"""
SKILLS = [
    ("Release notes", "Turn merged changes into notes for customers", "release notes"),
    ("Database migration", "Change a table safely, with a way back", "schema change"),
]
DESIGN = """<body style="font-family:sans-serif;padding:24px"><h2>Your cart</h2><p>Linen apron, 2 × 24.00</p>
<p>Oak spoon, 1 × 9.50</p><button style="padding:10px 24px">Pay 57.50</button>"""
# A title, its stage, and its other fields.
CARDS = [
    ("Gift cards: what would it take?", 0, {"tags": ["idea"]}),
    ("Search finds nothing for plurals", 1, {"tags": ["bug", "search"], "priority": "high"}),
    ("Shrink the product photos", 0, {"tags": ["speed"], "priority": "low"}),
    ("Add VAT to the invoice footer", -1, {"tags": ["billing"]}),
    ("Renew the TLS certificate", -1, {}),
]


def in_days(days):
    return (datetime.now(UTC) + timedelta(days)).date().isoformat()


def saying(text):
    return streams.answer("chat", [text], usage=(9_400 + 7 * len(text), len(text) // 3))


def ref(model):
    return {"providerId": "vllm", "modelId": model}


class Shop:
    """`conversations` has the ids of those worth a picture, by name."""

    def __init__(self, daemon, provider):
        self.daemon, self.api, self.provider = daemon, daemon.api, provider
        self.folder = daemon.folder / "home" / "shop"
        self.conversations = {}
        self._set_up()
        self._library()
        for title, stage, fields in CARDS:
            self.provider.script(saying("Noted. I will start with what the code does today."))
            self.api.turn(self._card(title, stage, **fields), title)
        for scene in (self._race, self._team, self._specialists, self._plan, self._approval, self._diagram, self._fix):
            scene()

    def _set_up(self):
        api = self.api
        lay_out(self.folder, FILES)
        (self.daemon.folder / "bin" / "python").symlink_to(Path(sys.executable).resolve())
        self.provider.models = MODELS
        api.use(self.provider)
        for model in MODELS:
            api.ok("PATCH", f"/model/providers/vllm/models/{model}", {"contextWindow": 64_000})
        api.ok("PUT", "/model/defaults", ref(MODELS[0]))
        self.owner = api.ok("GET", "/users")["users"][0]["id"]
        project = {"name": "Web shop", "description": "The storefront, its checkout and its e-mails"}
        self.project = api.ok("POST", "/projects", project | {"workingDirectories": [str(self.folder)]})
        api.ok("POST", "/projects", {"name": "Handbook", "description": "How the shop is run"})

    def _library(self):
        api = self.api
        for name, description, pattern in SKILLS:
            text = f"---\nname: {name}\ndescription: {description}\ntrigger_patterns: ['{pattern}']\n---\nBe brief.\n"
            api.ok("POST", "/skills", {"source": text})
        api.ok("POST", "/memory/notes", {"title": "Deploys", "text": "We deploy on weekdays before noon."})
        api.ok("POST", "/memory/notes", {"title": "Money", "text": "Amounts are Decimal, never float."})
        api.ok("POST", "/search-sources", {"path": str(self.folder), "label": "Shop", "version": "2.4"})
        self.design = api.ok("POST", "/designs", {"name": "Cart page", "markup": DESIGN})["id"]
        mcp_admin.add(api, stdio("warehouse", tools=[tool("stock_level"), tool("reorder", reads=False)]))
        colleague = api.ok("POST", "/agents", {"name": "Support", "description": "Answers customers"})["id"]
        routine = {"name": "Morning digest", "prompt": "Sum up yesterday's orders.", "schedule": "0 8 * * 1-5"}
        api.ok("POST", "/routines", routine | {"agentId": colleague})

    def _card(self, title, stage, name=None, **fields):
        stage_id = self.project["stages"][stage]["id"]
        made = self.api.new_conversation(title=title, projectId=self.project["id"], stageId=stage_id, **fields)
        if name:
            self.conversations[name] = made
        return made

    def _race(self):
        self.api.ok("PUT", "/god-mode/roster", {"models": [ref(one) for one in MODELS], "chair": ref(MODELS[0])})
        work = {one: [calling(write("emails/welcome.md", f"Welcome to the shop ({one}).\n"))] for one in MODELS}

        def answer(request):
            if "Judge the others" in request.body["messages"][0]["content"]:
                return vote("A", comment="Short, and it says what comes next.", insights=["Link to the orders page."])
            steps = work[request.body["model"]]
            return steps.pop() if steps else saying("I cut the welcome e-mail to one friendly line.")

        self.provider.answer = answer
        made = self._card("Rewrite the welcome e-mail", 3, "race", godMode=True, raceConfirmed=True, tags=["e-mail"])
        self.api.turn(made, "Make the welcome e-mail shorter.")

    def _team(self):
        self.api.ok("PUT", "/routing/tiers/heartbeat", {"model": ref(MODELS[1])})
        research = phase("Research", ("Researcher", "Compare the carriers"), ("Tester", "Try their label APIs"))
        proposal = (research, phase("Writing", ("Writer", "Draft a recommendation")))
        Crew(
            self.provider,
            goal=[proposing(*proposal), proposing(*proposal)],
            carriers=[calling(noting("finding", "Two of three deliver on Saturdays.")), saying("Compared.")],
            partner=[saying("Take the second carrier: it delivers on Saturdays, and its API works.")],
        )
        self.api.turn(self._card("Plan the returns process", 0, "team-proposal"), "/team Plan how returns work")
        made = self._card("Choose a shipping partner", 3, "team", dueDate=in_days(9), tags=["shipping"])
        proposed = self.api.turn(made, "/team Choose a shipping partner").frames[-1]["message"]
        self.api.ok("POST", f"/conversations/{made}/cards/{proposed['id']}", {"answer": "accept"})
        self.api.sse("GET", f"/conversations/{made}/stream").finish()
        self.api.ok("PUT", "/routing/tiers/heartbeat", {})

    def _specialists(self):
        tasks = specialist("Read the checkout for weak spots", "Reviewer"), specialist("Try odd coupons", "Tester")
        Crew(
            self.provider,
            launch=[calling(*tasks, says=["I will split this in two."])],
            spots=[calling(read("cart.py")), saying("A discount over 100% makes the total negative.")],
            coupons=[chat_answer("Expired coupons are refused.", still_working := Gate())],
        )
        made = self._card("Audit the checkout", 2, "specialists", priority="urgent", assignees=[self.owner])
        self.running = self.api.start_turn(made, "Audit the checkout before the launch")
        still_working.wait_until_reached()
        eventually(lambda: "completed" in states(self.api, made))
        self.provider.answer = lambda request: saying("Done.")

    def _plan(self):
        self.provider.say(PLAN)
        made = self._card("Move orders to the new table", 1, "plan", dueDate=in_days(4), tags=["database"])
        self.api.turn(made, "Move the orders to the new table.", planFirst=True)

    def _approval(self):
        self.provider.script(calling(write("CHANGES.md", "# 2.4\n\n- Faster search\n"), says=["One change so far."]))
        self.api.turn(self._card("Start a changelog", 2, "approval"), "Start a changelog for 2.4.")

    def _diagram(self):
        self.provider.script(saying(FLOW))
        self.api.turn(self._card("How a payment is confirmed", 3, "diagram", tags=["docs"]), "Draw the payment flow.")

    def _fix(self):
        api = self.api
        made = self._card("Discounts are a cent off", 0, "agent", tags=["billing"], assignees=[self.owner])
        at = f"/conversations/{made}"
        api.ok("PATCH", at, {"priority": "high", "dueDate": in_days(2), "stageId": self.project["stages"][2]["id"]})
        api.ok("POST", f"{at}/history", {"text": "The tax rules say: round once, on the total."})
        api.ok("POST", f"{at}/activities", {"dueDate": in_days(1), "summary": "Correct last week's invoices"})
        allow(api, "edit_file", "run_command", conversationId=made)
        edit = "edit_file", {"path": "cart.py", "old_string": BROKEN, "new_string": MENDED}
        self.provider.script(
            calling(("grep", {"pattern": "def total"}), read("cart.py")),
            calling(edit, says=["`total` rounds **each line**, so three items at 3.35 come to 8.55, not 8.54."]),
            calling(run("python -m unittest")),
            saying(FIXED),
        )
        api.turn(made, "The discount test fails by one cent. Find out why and fix it.")
