"""The common writes, on a usual conversation and on the unusual ones."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

from tests.bench.wide.samples import attach, code, foreign, image, prose
from tests.fakes.agent import calling, read, rows, statuses, write
from tests.fakes.provider import chat_answer
from tests.harness import OWNER


def time_all(stopwatch, samples):
    samples.provider.answer = lambda request: chat_answer("Done.")
    _conversation(stopwatch, samples, "", "c00001")
    _beside_an_export(stopwatch)
    for name, conversation in samples.unusual.items():
        _conversation(stopwatch, samples, f", {name}", conversation)
    _messages(stopwatch, samples)
    _workspace(stopwatch, samples)
    stopwatch.time("the janitor's sweep", lambda: stopwatch.ask("sweep"), rounds=1, grows=True)


def _answered(stream):
    assert stream.finish().meta["outcome"] == "completed", stream.meta
    return stream


def _conversation(stopwatch, samples, which, conversation):
    api, at = stopwatch.daemon.api, f"/conversations/{conversation}"

    def time(name, act, **options):
        return stopwatch.time(name + which, act, grows=bool(which), **options)

    samples.wait_for_index()
    question = time("send", lambda: _answered(api.start_turn(conversation, "And the budget?")))
    message = f"{at}/thread/{question.frames[-1]['message']['parentId']}"
    time("edit", lambda: _answered(api.sse("POST", f"{message}/edit", {"content": "And the plan?"})))
    time("regenerate", lambda: _answered(api.sse("POST", f"{message}/regenerate")))
    time("rename", lambda: api.ok("PATCH", f"{at}?limit=1", {"title": prose(40)}))
    fork = time("fork", lambda: api.ok("POST", f"{at}/fork")["id"], rounds=2)
    time("index what that added", samples.wait_for_index, rounds=1)
    shared = api.ok("POST", "/projects", {"name": f"Shared{which}", "members": [_mia(stopwatch)]})["id"]
    time("share", lambda: api.ok("PATCH", f"/conversations/{fork}?limit=1", {"projectId": shared}), rounds=1)
    time("compact", lambda: api.ok("POST", f"{at}/compact"), rounds=1)
    time("delete", lambda: api.ok("DELETE", at), rounds=1)


def _beside_an_export(stopwatch):
    """The export's thread competes for the interpreter's lock, which shows by the clock."""
    api = stopwatch.daemon.api
    with ThreadPoolExecutor() as pool, api.stream("GET", "/observability/traces.csv?days=90") as export:
        reading = pool.submit(export.read)
        stopwatch.time("send during an export", lambda: _answered(api.start_turn("c00005")), grows=True)
        reading.result()


def _mia(stopwatch):
    return stopwatch.daemon.query("SELECT id FROM users WHERE username = 'mia'")[0][0]


def _messages(stopwatch, samples):
    api, provider, times = stopwatch.daemon.api, samples.provider, samples.times
    time = partial(stopwatch.time, grows=True, rounds=2)

    def send(conversation, content="Look.", files=()):
        return _answered(api.start_turn(conversation, content, attachmentIds=files, privacy="mask"))

    def new(**fields):
        return api.new_conversation(title="Bench", **fields)

    for name, text in (("prose", prose), ("code", code), ("non-Latin text", foreign)):
        paste = text(200_000 * times).encode()[: 200_000 * times].decode(errors="ignore")
        time(f"send a long paste of {name}", partial(send, new(), paste), rounds=1)
        raw = {"messages": [{"role": "user", "content": paste}]}
        time(f"a raw call with {name}", partial(api.ok, "POST", "/model/complete", raw), rounds=1)

        def answering(text=text):
            answer = text(20_000 * times)
            provider.say(*(answer[at : at + 20] for at in range(0, len(answer), 20)))
            return (new(),)

        time(f"a long answer of {name}", send, prepare=answering)
    for name, content in (("photo.png", image(2_000_000 * times)), ("log.txt", code(100_000 * times).encode())):
        file = time(f"upload {name}", partial(attach, api, conversation := new(), name, content), rounds=1)
        time(f"send {name}", partial(send, conversation, files=[file]), rounds=1)

    markup = "<p>" + prose(190_000 * times).replace("<", "").replace("\n\n", "</p><p>")
    design = time("save a big design", partial(api.ok, "POST", "/designs", {"name": "Big", "markup": markup}))
    time("show a big design", lambda: api.get(f"/designs/{design['id']}/frame").raise_for_status())
    time("score a long prompt", partial(api.ok, "POST", "/prompt-enhancer/quality", {"text": prose(2_000 * times)}))

    folder = samples.shop.folder
    for number in range(2 * times):
        (folder / f"{number}.py").write_text(code(200_000))
    working = new(workingDirectories=[str(folder)])
    api.ok("POST", "/autonomy/rules", {"tool": "write_file", "conversationId": working})

    def with_calls(*calls):
        provider.script(*map(calling, calls))
        assert set(statuses(send(working))) == {"succeeded"}

    time("a turn that reads big files", lambda: with_calls(*(read(f"{n}.py") for n in range(2 * times))), rounds=1)
    time("a turn that rewrites a big file", partial(with_calls, write("0.py", code(20_000 * times))), rounds=1)

    def asking():
        provider.script(calling(write(".envrc")))
        return (rows(api.turn(new()))[0]["approvalId"],)

    stopwatch.time("approve a call", lambda one: api.ok("POST", f"/autonomy/approvals/{one}/approve"), prepare=asking)


def _workspace(stopwatch, samples):
    api, time, project = stopwatch.daemon.api, stopwatch.time, samples.largest_project
    card, above = (api.new_conversation(projectId=project, stageId="todo") for _ in range(2))

    def note():
        return (f"/memory/notes/{api.ok('POST', '/memory/notes', {'text': prose(400)})['id']}",)

    def share_with(*members):
        return api.ok("PATCH", f"/projects/{project}", {"members": members})

    def design():
        return (f"/designs/{api.ok('POST', '/designs', {'name': 'Logo', 'markup': '<p>Logo'})['id']}",)

    time("log in", lambda: stopwatch.daemon.login(OWNER["username"]).close())
    time("start a conversation", api.new_conversation)
    time("move a card", lambda: api.ok("POST", f"/conversations/{card}/move", {"stageId": "todo", "afterId": above}))
    time("save a note", note)
    time("edit a note", lambda at: api.ok("PATCH", at, {"text": prose(400)}), prepare=note)
    # It takes what was recalled out of the records of a week's turns.
    time("delete a note", partial(api.ok, "DELETE"), prepare=note, rounds=1, grows=True)
    time("delete another note", partial(api.ok, "DELETE"), prepare=note, grows=True)
    time("delete a design", partial(api.ok, "DELETE"), prepare=design)
    time("share the largest project", share_with, prepare=lambda: share_with() and [_mia(stopwatch)], grows=True)
    time("take its member out", share_with, rounds=1, grows=True)
