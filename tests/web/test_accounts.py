import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness import OWNER, Api, Daemon
from tests.web.conftest import id_of


@pytest.fixture
def fresh(tmp_path):
    with Daemon(tmp_path, EYAS_SETUP_USERNAME=None, EYAS_SETUP_PASSWORD=None) as daemon:
        yield daemon


def test_set_up_needs_the_printed_secret_and_works_once(fresh):
    anyone, token = Api(fresh.url), fresh.link.partition("#token=")[2]
    assert anyone.ok("GET", "/setup") == {"needed": True}
    assert fresh.link in fresh.run("chat", "hi").stderr and fresh.link in fresh.run("top").stderr
    assert fresh.link in fresh.run("status").stdout
    for wrong in ({}, {"token": "guess"}):
        assert anyone.post("/setup", json=OWNER | wrong).status_code == 403
    assert anyone.post("/setup", json=OWNER | {"token": token, "password": "short"}).json()["field"] == "password"

    with ThreadPoolExecutor(2) as pool:
        racers = pool.map(lambda name: anyone.post("/setup", json=OWNER | {"token": token, "username": name}), "ab")
        assert sorted(response.status_code for response in racers) == [200, 409]
    assert anyone.ok("GET", "/auth/me")["user"]["role"] == "owner"
    assert token not in fresh.log


def test_a_session_lives_in_a_cookie_outlasts_a_restart_and_ends_at_logout(daemon):
    browser = Api(daemon.url)
    login = browser.post("/auth/login", json=OWNER | {"username": " OWNER "})
    assert "httponly" in login.headers["set-cookie"].lower() and "password" not in login.text
    program = Api(daemon.url, login.json()["token"])
    daemon.stop()
    daemon.start()
    assert browser.ok("GET", "/auth/me") == program.ok("GET", "/auth/me")
    browser.ok("POST", "/auth/logout")
    assert program.get("/auth/me").status_code == 401


def test_an_expired_session_is_refused(daemon):
    session = daemon.login("owner")
    daemon.query("UPDATE credentials SET expires_at = '2020-01-01T00:00:00.000000Z'")
    assert session.get("/auth/me").status_code == 401


def test_failed_logins_are_throttled_also_when_sent_together(daemon):
    anyone = Api(daemon.url)
    daemon.add_user("ada", "user")

    def guess(index):
        headers = {"X-Forwarded-For": f"192.0.2.{index}"}
        return anyone.post("/auth/login", json=OWNER | {"password": f"guess {index}"}, headers=headers).status_code

    with ThreadPoolExecutor(12) as pool:
        assert sorted(pool.map(guess, range(12))) == [401] * 5 + [429] * 7
    right = anyone.post("/auth/login", json=OWNER)
    assert right.status_code == 429 and 0 < int(right.headers["retry-after"]) <= 60
    assert daemon.login("ada").ok("GET", "/auth/me")["user"]["username"] == "ada"


def test_an_api_key_does_what_its_scopes_and_its_users_role_allow(daemon):
    admin = daemon.add_user("ada", "admin")
    made = {
        scope: admin.ok("POST", "/api-keys", {"name": scope, "scopes": [scope]}) for scope in ("chat", "admin", "mcp")
    }
    keys = {scope: Api(daemon.url, key["key"]) for scope, key in made.items()}
    assert [key.post("/conversations", json={}).status_code for key in keys.values()] == [201, 403, 403]
    assert [key.get("/admin/actors").status_code for key in keys.values()] == [403, 200, 403]
    assert [key.get("/agents").status_code for key in keys.values()] == [200, 200, 403]
    assert keys["chat"].post("/api-keys", json={"name": "more", "scopes": ["chat"]}).status_code == 403
    assert "eyas_" not in admin.get("/api-keys").text

    daemon.api.ok("PATCH", f"/users/{id_of(admin)}", {"role": "user"})
    assert keys["admin"].get("/admin/actors").status_code == 403
    assert admin.ok("GET", "/api-keys")["allowedScopes"] == ["chat", "mcp"]
    assert admin.post("/api-keys", json={"name": "up", "scopes": ["admin"]}).status_code == 403
    admin.ok("DELETE", f"/api-keys/{made['chat']['id']}")
    assert keys["chat"].get("/conversations").status_code == 401


def test_admins_cannot_touch_owners_and_the_last_owner_stays(daemon):
    admin, user = daemon.add_user("ada", "admin"), daemon.add_user("bob", "user")
    ids = {row["username"]: row["id"] for row in admin.ok("GET", "/users")["users"]}
    assert admin.post("/users", json=OWNER | {"username": "eve", "role": "owner"}).status_code == 403
    assert admin.patch(f"/users/{ids['owner']}", json={"password": "taken over"}).status_code == 403
    assert admin.patch(f"/users/{ids['ada']}", json={"role": "owner"}).status_code == 403
    assert admin.post("/users", json=OWNER | {"username": "BOB"}).json()["code"] == "username_taken"
    for change in ({"role": "user"}, {"disabled": True}):
        assert daemon.api.patch(f"/users/{ids['owner']}", json=change).json()["code"] == "last_owner"
    admin.ok("PATCH", f"/users/{ids['bob']}", {"disabled": True})
    assert user.get("/auth/me").status_code == 401
    assert Api(daemon.url).post("/auth/login", json=OWNER | {"username": "bob"}).status_code == 401


def test_a_new_password_ends_the_other_sessions(daemon):
    here, elsewhere = daemon.login("owner"), daemon.login("owner")
    wrong = here.post("/auth/password", json={"currentPassword": "not it", "password": "cafe\u0301 au lait"})
    assert (wrong.status_code, wrong.json()["field"]) == (400, "currentPassword")
    here.ok("POST", "/auth/password", {"currentPassword": OWNER["password"], "password": "cafe\u0301 au lait"})
    assert (here.get("/auth/me").status_code, elsewhere.get("/auth/me").status_code) == (200, 401)
    assert daemon.login("owner", "café au lait").get("/auth/me").status_code == 200


def upgrade_status(daemon, **headers):
    place = daemon.url.removeprefix("http://")
    headers = {
        "Host": place,
        "Upgrade": "websocket",
        "Connection": "Upgrade",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "MDEyMzQ1Njc4OWFiY2RlZg==",
        "Cookie": f"eyas_session={daemon.token}",
        **headers,
    }
    with socket.create_connection(("127.0.0.1", int(place.split(":")[1]))) as connection:
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        connection.sendall(f"GET /ws HTTP/1.1\r\n{lines}\r\n".encode())
        return int(connection.recv(1024).split()[1])


def test_foreign_hosts_and_origins_are_refused_on_sockets_too(tmp_path):
    with Daemon(tmp_path, "server:\n  publicHosts: [eyas.example]\n") as daemon:
        ours = [{}, {"Origin": daemon.url}, {"Host": "localhost:1"}, {"Origin": "https://eyas.example"}]
        ours.append({"Host": "eyas.example", "Origin": "https://eyas.example"})
        origins = ("https://evil.example", "null", "http://127.0.0.1:1", "https://eyas.example.evil.example")
        foreign = [{"Origin": origin} for origin in origins] + [{"Host": "evil.example"}]
        foreign.append({"Host": "evil.example", "Origin": "http://evil.example"})
        browser, cookie = Api(daemon.url), {"Cookie": f"eyas_session={daemon.token}"}
        for headers in ours + foreign:
            statuses = (
                browser.post("/conversations", json={}, headers=cookie | headers).status_code,
                upgrade_status(daemon, **headers),
            )
            assert statuses == ((201, 101) if headers in ours else (403, 403)), headers
        assert upgrade_status(daemon, Cookie="") == 401
        assert len(daemon.api.ok("GET", "/conversations")["conversations"]) == len(ours)


def test_connection_close_is_honoured(daemon):
    with socket.create_connection(("127.0.0.1", int(daemon.url.rpartition(":")[2])), timeout=30) as connection:
        connection.sendall(b"GET /api/v1/health HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
        assert connection.makefile("rb").read().endswith(b'{"status":"ok"}')
