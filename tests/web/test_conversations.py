import base64

import pytest

from tests.fakes import streams
from tests.fakes.provider import Gate, chat_answer, json_response

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)


def upload(api, conversation_id, name, content):
    return api.post(f"/conversations/{conversation_id}/attachments", files={"file": (name, content)})


def test_a_conversation_is_titled_renamed_archived_and_deleted(api, daemon):
    conversation = api.new_conversation()
    api.turn(conversation, "  Plan a\ntrip to Lisbon " + "with friends " * 20)
    title = api.conversation(conversation)["title"]
    assert title.startswith("Plan a trip to Lisbon with") and title.endswith("…") and len(title) <= 61

    api.ok("PATCH", f"/conversations/{conversation}", {"title": "Ölberg'); DROP TABLE messages; --"})
    api.turn(conversation, "More")
    assert api.conversation(conversation)["title"] == "Ölberg'); DROP TABLE messages; --"
    assert [c["id"] for c in api.ok("GET", "/conversations?q=öLBERG")["conversations"]] == [conversation]
    assert api.ok("GET", "/conversations?q=%25")["conversations"] == []

    assert api.ok("PATCH", f"/conversations/{conversation}", {"status": "archived"})["status"] == "archived"
    assert api.ok("GET", "/conversations")["conversations"] == []
    assert len(api.ok("GET", "/conversations?archived=true")["conversations"]) == 1

    api.ok("DELETE", f"/conversations/{conversation}")
    assert api.get(f"/conversations/{conversation}").status_code == 404
    assert api.post(f"/conversations/{conversation}/messages", json={"content": "hi"}).status_code == 404
    assert daemon.query("SELECT count(*) FROM messages") == [(0,)]


def test_the_list_and_the_thread_are_paged(api):
    made = [api.new_conversation() for _ in range(5)]
    seen, cursor = [], ""
    while cursor is not None:
        page = api.ok("GET", "/conversations", params={"limit": 2, "cursor": cursor})
        seen += [conversation["id"] for conversation in page["conversations"]]
        cursor = page["nextCursor"]
    assert seen == made[::-1]

    for text in "abc":
        api.turn(made[0], text)
    whole = api.conversation(made[0])["messages"]
    assert [message["parentId"] for message in whole] == [None] + [message["id"] for message in whole[:-1]]
    late = api.ok("GET", f"/conversations/{made[0]}?limit=4")
    early = api.ok("GET", f"/conversations/{made[0]}?limit=4&before={late['messages'][0]['id']}")
    assert early["messages"] + late["messages"] == whole
    assert (early["hasMore"], late["hasMore"]) == (False, True)


def test_deleting_a_conversation_ends_its_running_and_queued_turns(api, provider):
    provider.say("So", gate := Gate())
    conversation = api.new_conversation()
    running = api.start_turn(conversation)
    running.until_text("So")
    queued = api.start_turn(conversation, "next")
    api.ok("DELETE", f"/conversations/{conversation}")
    assert running.finish().meta["outcome"] == queued.finish().meta["outcome"] == "stopped"
    gate.wait_for_hang_up()
    assert len(provider.calls) == 1


def test_a_conversation_is_private_to_its_creator(api, daemon):
    conversation = api.new_conversation()
    attachment = upload(api, conversation, "a.png", PNG).json()["id"]
    api.turn(conversation)
    admin = daemon.add_user("ada", "admin")
    assert admin.ok("GET", "/conversations")["conversations"] == []
    for method, path in [
        *[(method, "") for method in ("GET", "PATCH", "DELETE")],
        *[("POST", path) for path in ("/messages", "/stop", "/resume")],
        *[("GET", path) for path in ("/stream", f"/attachments/{attachment}")],
    ]:
        assert admin.request(method, f"/conversations/{conversation}{path}", json={"content": "x"}).status_code == 404
    assert upload(admin, conversation, "b.png", PNG).status_code == 404
    own = admin.new_conversation()
    borrowed = admin.post(f"/conversations/{own}/messages", json={"content": "x", "attachmentIds": [attachment]})
    assert borrowed.json()["code"] == "attachment_not_found"
    last_of_another = api.turn(conversation).ids[0]
    assert admin.get(f"/conversations/{own}/stream", headers={"Last-Event-ID": last_of_another}).content == b""


def test_attachments_reach_the_model_and_download_as_they_came(api, provider, daemon):
    conversation = api.new_conversation()
    files = {"shot.txt": PNG, "C:\\notes\\a.txt": "\ufeffgrüß dich".encode(), "blob.png": bytes(range(256))}
    stored = [upload(api, conversation, name, content).json() for name, content in files.items()]
    assert [file["mediaType"] for file in stored] == ["image/png", "text/plain", "application/octet-stream"]

    turn = api.turn(conversation, "Look", attachmentIds=[file["id"] for file in stored])
    image, text, unreadable, question = provider.calls[0]["messages"][-1]["content"]
    assert image["image_url"]["url"] == "data:image/png;base64," + base64.b64encode(PNG).decode()
    assert "\ngrüß dich\n" in text["text"] and "cannot be read" in unreadable["text"] and question["text"] == "Look"
    assert turn.meta["notices"] == [{"code": "attachment_unreadable", "name": "blob.png", "reason": "binary"}]

    download = api.get(f"/conversations/{conversation}/attachments/{stored[0]['id']}")
    assert download.content == PNG and download.headers["content-disposition"].startswith("attachment")
    api.ok("DELETE", f"/conversations/{conversation}")
    assert not list((daemon.home / "data" / "attachments").iterdir())


def test_a_model_without_vision_gets_a_note_and_the_user_a_notice(api, provider):
    api.ok("PATCH", "/model/providers/vllm/models/fake-small", {"supportsImages": False})
    conversation = api.new_conversation()
    api.turn(conversation, "Look", attachmentIds=[upload(api, conversation, "a.png", PNG).json()["id"]])
    later = api.turn(conversation, "Again")
    assert "[image omitted (image/png): this model cannot see images]" in provider.calls[1]["messages"][1]["content"]
    assert later.meta["notices"] == [{"code": "images_omitted", "count": 1}]
    assert api.conversation(conversation)["effectiveBinding"]["supportsImages"] is False


def test_a_message_and_an_attachment_at_their_limits_are_taken(api, provider):
    api.ok("PATCH", "/model/providers/vllm/models/fake-small", {"contextWindow": 10_000_000})
    conversation = api.new_conversation()
    assert api.turn(conversation, "é" * 2**20).meta["outcome"] == "completed"
    assert provider.calls[0]["messages"][-1]["content"] == "é" * 2**20
    assert upload(api, conversation, "big.bin", bytes(50 * 2**20)).status_code == 201


def chunks(megabytes):
    yield b'{"content": "'
    yield from [b"x" * 2**20] * megabytes
    yield b'"}'


BAD_MESSAGES = [
    ({"content": b"{nope"}, 400, "body"),
    ({"content": b"\xff\xfe{}"}, 400, "body"),
    ({"content": b'{"content": "\xff"}'}, 400, "body"),
    ({"content": b'{"content": "\\ud800"}'}, 400, "body"),
    ({"content": b'{"x": ' + b"[" * 100_000}, 400, "body"),
    ({"json": []}, 400, "body"),
    ({"json": {}}, 400, "content"),
    ({"json": {"content": 5}}, 400, "content"),
    ({"json": {"content": " \n"}}, 400, "content"),
    ({"json": {"content": "x", "attachmentIds": [1]}}, 400, "attachmentIds[0]"),
    ({"json": {"content": "x", "attachmentIds": ["absent"]}}, 400, "attachmentIds"),
    ({"json": {"content": "x", "provider": "vllm"}}, 400, "model"),
    ({"json": {"content": "x" * (2 * 2**20 + 1)}}, 413, "content"),
    ({"json": {"content": "x" * 40 * 2**20}}, 413, "body"),
]


def test_a_bad_request_names_its_field_or_limit_and_stores_nothing(api, daemon, provider):
    conversation = api.new_conversation()
    for options, status, field in [*BAD_MESSAGES, ({"content": chunks(70)}, 413, "body")]:
        response = api.post(f"/conversations/{conversation}/messages", **options)
        assert (response.status_code, response.json()["field"]) == (status, field)
        assert field in response.json()["message"]
    for size in (50 * 2**20 + 1, 80 * 2**20):
        refused = upload(api, conversation, "big.bin", bytes(size))
        assert (refused.status_code, refused.json()["limit"]) == (413, 50 * 2**20)
    assert api.post(f"/conversations/{conversation}/attachments", json={}).json()["field"] == "file"
    assert api.get("/conversations?limit=0").json()["field"] == "limit"
    assert api.patch(f"/conversations/{conversation}", json={"title": " "}).json()["field"] == "title"
    assert daemon.query("SELECT (SELECT count(*) FROM messages), (SELECT count(*) FROM attachments)") == [(0, 0)]
    assert (api.conversation(conversation)["title"], provider.calls) == ("", [])


@pytest.mark.parametrize("method, path, status", [("GET", "/nothing", 404), ("PUT", "/conversations", 405)])
def test_an_unknown_route_gets_the_usual_error_shape(daemon, method, path, status):
    response = daemon.api.request(method, path)
    assert response.status_code == status and {"error", "code"} <= response.json().keys()


def test_an_image_that_a_provider_would_refuse_is_left_out_with_a_notice(daemon, provider):
    api = daemon.api
    api.use(streams.speak(provider, "gemini"), "gemini", provider.origin)
    conversation = api.new_conversation()
    turn = api.turn(conversation, "Look", attachmentIds=[upload(api, conversation, "a.gif", b"GIF89a..").json()["id"]])
    assert (turn.meta["outcome"], turn.meta["notices"]) == ("completed", [{"code": "images_not_taken", "count": 1}])


def test_an_image_that_the_provider_refuses_does_not_spoil_the_conversation(api, provider):
    refusal = json_response({"error": {"message": "Could not process image"}}, 400)
    provider.answer = lambda request: refusal if "image_url" in str(request.body) else chat_answer("Fine.")
    conversation = api.new_conversation()
    api.turn(conversation, "Look", attachmentIds=[upload(api, conversation, "cut.png", PNG[:20]).json()["id"]])
    later = api.turn(conversation, "And now?")
    assert (later.text, later.meta["notices"]) == ("Fine.", [{"code": "images_refused", "count": 1}])


def test_attachments_are_sent_once_and_not_for_ever(api, provider):
    conversation = api.new_conversation()
    for _ in range(3):
        picture = upload(api, conversation, "big.png", PNG + bytes(11 * 2**20)).json()["id"]
        turn = api.turn(conversation, "Look", attachmentIds=[picture] * 100)
    assert [str(call).count("'type': 'image_url'") for call in provider.calls] == [1, 2, 2]
    assert turn.meta["notices"] == [{"code": "attachments_left_out", "count": 1}]
