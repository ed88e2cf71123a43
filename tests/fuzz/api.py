"""No request gets a 500, leaves a crash in the log, or has an answer that the description does not allow."""

import json
import random
import re
import signal
from collections import Counter
from contextlib import suppress
from traceback import format_exception
from urllib.parse import quote, unquote, urlencode

import httpx2
import jsonschema_rs
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis.errors import Unsatisfiable

from tests.fakes.plans import skill_text
from tests.fuzz import examples, spoiling, undescribed
from tests.fuzz.world import staged

# For each operation, at scale 1: of valid requests and of invalid ones.
GENERATED = {schemathesis.GenerationMode.POSITIVE: 20, schemathesis.GenerationMode.NEGATIVE: 8}
# Those that say that another program has failed, which generated addresses see to.
NOT_OUR_FAULT = (502, 504)
# For one operation, in seconds. A stream's heartbeats would keep a client waiting for ever.
PATIENCE = 300


def run(options, found):
    folder = options.folder / "api"
    signal.signal(signal.SIGALRM, _give_up)
    with staged(folder, "server.trustedProxies: [127.0.0.1]") as world, (folder / "progress").open("w", 1) as progress:
        fuzzer = Fuzzer(world, options, found)
        # Reads come last, and so meet all that the writes have stored.
        chosen = sorted(fuzzer.operations(), key=lambda operation: operation.method == "get")
        for operation in chosen:
            print(fuzzer.statuses.total(), label_of(operation), file=progress)
            signal.alarm(int(PATIENCE * max(1, options.scale)))
            try:
                Trial(fuzzer, operation).run()
            except Exception as error:
                trace = "".join(format_exception(error, limit=-2, chain=False))
                fuzzer.report(label_of(operation), "it broke off", trace)
                fuzzer.read_log(label_of(operation))
        signal.alarm(0)
        for more in (undescribed.odd_heads, undescribed.tool_calls):
            if re.search(options.match, more.__name__):
                more(fuzzer)
    fuzzer.read_log("the daemon's end")
    labels = {label_of(operation) for operation in chosen}
    missed = labels - fuzzer.reached - examples.OUT_OF_REACH.keys()
    statuses = ", ".join(f"{count:,} {group}xx" for group, count in sorted(fuzzer.statuses.items()))
    print(f"  {fuzzer.statuses.total():,} requests, {fuzzer.generated:,} of them from schemathesis: {statuses}")
    print(f"  {len(fuzzer.reached)} of {len(labels)} operations succeeded at least once")
    print(f"  {fuzzer.bounds} stated bounds were passed by one, and a model made {fuzzer.tool_calls:,} tool calls")
    for label in sorted(missed):
        found(f"{label} refuses its example in tests/fuzz/examples.py: {fuzzer.first_answers.get(label)}")


def _give_up(*_):
    raise AssertionError("an answer does not end")


def label_of(operation):
    return f"{operation.method.upper()} {operation.path.removeprefix('/api/v1')}"


class Fuzzer:
    def __init__(self, world, options, found):
        self.world, self.options, self._found = world, options, found
        self.description = world.api.ok("GET", "/openapi.json")
        self.findings, self.first_answers, self.reached = set(), {}, set()
        self._chance = random.Random(options.seed)
        self.statuses = Counter()
        self.generated = self.bounds = self.tool_calls = self._log_read = 0

    def operations(self):
        described = schemathesis.openapi.from_dict(self.description).get_all_operations()
        return [one for one in (result.ok() for result in described) if re.search(self.options.match, label_of(one))]

    def is_drawn(self):
        return self._chance.random() < self.options.scale

    def report(self, label, kind, detail):
        """Once for each operation and kind."""
        if (label, kind) not in self.findings:
            self.findings.add((label, kind))
            self._found(f"{label}: {kind}: {detail}")

    def read_log(self, label, cause=""):
        with self.world.daemon.log_file.open("rb") as log:
            log.seek(self._log_read)
            lines = log.read().rpartition(b"\n")[0]
        self._log_read += len(lines) + bool(lines)
        for line in lines.splitlines():
            entry = json.loads(line) if line.startswith(b"{") else {"level": "error", "event": line[:200]}
            errors = [(error["type"], *error["frames"][-3:]) for error in entry.get("errors", ())]
            is_a_wanted_kill = label == "POST /admin/actors/kill" and not errors
            if entry["level"] in ("error", "critical") and not is_a_wanted_kill:
                self.report(label, f"{entry['event']} {errors}", cause)


class Trial:
    """One operation. A request is a dict of `path`, `query`, and `body` or `file`."""

    def __init__(self, fuzzer, operation):
        self.fuzzer, self.world, self.operation = fuzzer, fuzzer.world, operation
        self.label, self.described = label_of(operation), fuzzer.description["paths"][operation.path][operation.method]
        self.chance = random.Random(f"{fuzzer.options.seed} {self.label}")
        self.content = self.described.get("requestBody", {}).get("content", {})
        success = next(iter(self.described["responses"].values()))["content"].get("application/json")
        components = {"components": fuzzer.description["components"]}
        self.promise = success and jsonschema_rs.validator_for(success["schema"] | components)
        self.ids = examples.ids_for(self.world, self.label)
        self.example = self._example()

    def run(self):
        scale = self.fuzzer.options.scale
        if self.send(self.example) in range(200, 400):
            self.fuzzer.reached.add(self.label)
        for path in [path for path in spoiling.places(self.example) if path[1:] or path == ("body",)]:
            for part in spoiling.spoilers(self.example, path):
                if self.chance.random() < scale:
                    self.send(spoiling.with_part(self.example, path, part))
        self._try_bounds()
        if self.described["parameters"] or self.content:
            for mode, count in GENERATED.items():
                if count := int(count * scale + self.chance.random()):
                    self._generate(mode, count)
        if self.operation.method != "get":
            self.world.reset()

    def _try_bounds(self):
        query = {one["name"]: one["schema"] for one in self.described["parameters"] if one["in"] == "query"}
        parts = {"query": {"properties": query}, "body": self.content.get("application/json", {}).get("schema", {})}
        schemas = self.fuzzer.description["components"]["schemas"]
        for path, most, too_much in list(spoiling.bounds(self.example, {"properties": parts}, schemas)):
            if self.chance.random() < self.fuzzer.options.scale:
                self.fuzzer.bounds += 1
                self.send(spoiling.with_part(self.example, path, most))
                if self.send(spoiling.with_part(self.example, path, too_much)) not in (400, 413):
                    self.fuzzer.report(self.label, "a stated bound is not kept", path)

    def _example(self):
        values, schemas = examples.fields(self.world, self.ids), self.fuzzer.description["components"]["schemas"]

        def known(name):
            return values[own] if (own := f"{self.described['operationId']}.{name}") in values else values[name]

        request = {"path": {}, "query": {}}
        for parameter in self.described["parameters"]:
            name = parameter["name"]
            if parameter["in"] == "path":
                request["path"][name] = self.ids.get(name, "unknown")
            elif (value := examples.value_for(parameter["schema"], schemas, known, name)) is not None:
                request["query"][name] = value
        if "application/json" in self.content:
            request["body"] = examples.value_for(self.content["application/json"]["schema"], schemas, known)
        elif self.content:
            text = "<p>Hello</p>" if "/designs" in self.label else skill_text(self.world.name(), "never-said")
            request["file"] = {"name": "a.html" if "/designs" in self.label else "a.md", "content": text}
        elif self.label == "POST /mcp/tools/call":
            request["body"] = {"name": "memory_search", "arguments": {"query": "words"}}
        return request

    def _generate(self, mode, count):
        cases = []

        @seed(self.chance.getrandbits(32))
        @settings(
            max_examples=count + 1,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(self.operation.as_strategy(generation_mode=mode))
        def collect(case):
            cases.append(case)

        with suppress(Unsatisfiable, schemathesis.errors.SchemathesisError):
            collect()
        for case in cases:
            request = {"path": {name: unquote(str(part)) for name, part in (case.path_parameters or {}).items()}}
            request["query"] = case.query if isinstance(case.query, dict) else {}
            if "file" in self.example:
                content = case.body.get("file") if isinstance(case.body, dict) else None
                request["file"] = self.example["file"] | {"content": getattr(content, "data", content)}
            elif self.content:
                request["body"] = case.body if isinstance(case.body, dict | list | str | int | float) else None
            self.fuzzer.generated += 1
            self.send(self._grounded(request))

    def _grounded(self, request):
        """Random ids name nothing, and of a dozen random fields one is always refused. So most become the example's."""
        for part, share in (("path", 0.9), ("query", 0.4), ("body", 0.6)):
            if isinstance(request.get(part), dict):
                for name, value in self.example[part].items():
                    if name in request[part] and self.chance.random() < share:
                        request[part][name] = value
        return request

    def send(self, request):
        fuzzer, shown = self.fuzzer, ascii(request)
        shown = re.sub(r"(.{1,4}?)\1{20,}", r"\1\1…", shown)[:900]
        try:
            response = self._exchange(request)
        except httpx2.TransportError as error:
            fuzzer.report(self.label, type(error).__name__, shown)
            return None
        fuzzer.statuses[response.status_code // 100] += 1
        fuzzer.first_answers.setdefault(self.label, f"{response.status_code} {response.text[:300]}")
        if response.status_code >= 500 and response.status_code not in NOT_OUR_FAULT:
            fuzzer.report(self.label, response.text[:100], shown)
        if response.status_code < 400:
            self._after_success(response, shown)
        fuzzer.read_log(self.label, shown)
        return response.status_code

    def _exchange(self, request):
        def encoded(value):
            return value if isinstance(value, bytes) else str(value).encode(errors="surrogatepass")

        path = self.label.partition(" ")[2]
        for name, own in self.example["path"].items():
            # Dots are escaped, or the client would take them for a way up.
            part = quote(encoded(request["path"].get(name, own)), safe="").replace(".", "%2E")
            path = path.replace(f"{{{name}}}", part or "%20")
        query = {name: json.dumps(value) if type(value) is bool else value for name, value in request["query"].items()}
        query = urlencode({encoded(name): encoded(value) for name, value in query.items() if value is not None})
        headers, content = {"content-type": "application/json"}, None
        # Each from another client, or failed logins would soon shut all out.
        headers["x-forwarded-for"] = f"127.1.{self.chance.randrange(256)}.{self.chance.randrange(256)}"
        if "authorization" in self.ids:
            headers["authorization"] = self.ids["authorization"]
        if file := request.get("file"):
            headers["content-type"] = "multipart/form-data; boundary=cut"
            head = b'--cut\r\nContent-Disposition: form-data; name="file"; filename="%b"' % encoded(file["name"])
            content = b"%b\r\n\r\n%b\r\n--cut--\r\n" % (head, encoded(file["content"]))
        elif "body" in request:
            content = json.dumps(_without_programs(request["body"]), default=repr)
        target = f"{path}?{query}"[:60_000]
        return self.world.api.request(self.operation.method, target, content=content, headers=headers)

    def _after_success(self, response, shown):
        if self.promise and (flaw := next(self.promise.iter_errors(response.json()), None)):
            self.fuzzer.report(self.label, "the answer is not as described", f"{flaw.message[:200]} for {shown}")
        if self.operation.method == "get":
            return
        self._use(response)
        if examples.is_used_up_by(self.label):
            self.ids = examples.ids_for(self.world, self.label)
        self.example = self._example()

    def _use(self, response):
        """A setting that was taken must also work in the next turn."""
        api, made = self.world.api, response.json() if self.promise else {}
        if re.fullmatch(
            r"(POST|PATCH) /(.*conversations(/{conversation_id})?|agents(/{agent_id})?|projects(/{project_id})?)",
            self.label,
        ):
            conversation = made["id"]
            if "conversations" not in self.label:
                key = "agentId" if "agents" in self.label else "projectId"
                conversation = api.post("/conversations", json={key: made["id"], "title": "Used"}).json().get("id")
        elif re.match(r"(PUT|PATCH) /(routing|privacy|model/defaults|tools)", self.label):
            conversation = api.new_conversation(title="Used")
        else:
            return
        api.post(f"/conversations/{conversation}/messages", json={"content": "Hello"})


def _without_programs(body):
    """An admin may have any program run as an MCP server. A generated one is looked for where there is none."""
    if isinstance(body, dict) and isinstance(body.get("command"), str):
        return body | {"command": f"/absent/{body['command'].replace('..', '')}"}
    return body
