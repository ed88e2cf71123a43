"""The device flow of xAI and of Kimi, on loopback."""

import json
from http.server import BaseHTTPRequestHandler

from tests.fakes.loopback import LoopbackServer

USER_CODE = "ABCD-1234"
TOKEN = "made-up-device-token-0123456789"


class FakeOAuth(LoopbackServer):
    """`verdict` is the error with which a poll is answered, and None grants the token."""

    def __init__(self):
        self.verdict = "authorization_pending"
        super().__init__(_Handler)
        self.link = f"{self.origin}/device?user_code={USER_CODE}"

    @property
    def variables(self):
        """For the daemon."""
        return {
            "EYAS_GROK_OAUTH_ISSUER": self.origin,
            "EYAS_GROK_OAUTH_CLIENT_ID": "made-up-client",
            "EYAS_KIMI_OAUTH_HOST": self.origin,
        }

    def answer(self, path):
        if path in ("/oauth2/device/code", "/api/oauth/device_authorization"):
            links = {"verification_uri": f"{self.origin}/device", "verification_uri_complete": self.link}
            return 200, {"device_code": "device", "user_code": USER_CODE, "expires_in": 900, "interval": 1, **links}
        if not path.endswith("/token"):
            return 404, {}
        if self.verdict:
            return 400, {"error": self.verdict}
        tokens = {"access_token": TOKEN, "refresh_token": "made-up-refresh-token"}
        return 200, {**tokens, "token_type": "Bearer", "expires_in": 86_400, "scope": "all"}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers.get("content-length", 0)))
        status, body = self.server.answer(self.path)
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    do_GET = do_POST

    def log_message(self, *_):
        pass
