"""Signing Grok and Kimi in for EYAS."""

from typing import Literal

import msgspec
from msgspec.structs import replace
from quart import Response

from actors.context import Context
from eyas.clis.sign_in_views import SignInSession, SignInView
from eyas.errors import invalid
from eyas.providers.settings import ProviderPatch
from eyas.record import Record
from eyas.security.access import Caller
from web.routes import Area, decode, json_response

area = Area()

SIGN_IN = "/model/providers/<provider_id>/sign-in"


class NewSignIn(Record, frozen=True):
    method: Literal["device", "apiKey"]
    api_key: str | None = None


class SignOut(Record, frozen=True):
    target: Literal["session"] | None = None


@area.route("GET", SIGN_IN, "lists")
async def get_sign_in(context: Context, caller: Caller, provider_id: str) -> SignInView:
    """Whether the CLI is signed in. Only admins see a link and a code: whoever confirms it binds their account."""
    from actors.clis import sign_in

    view = await sign_in.view(context, sign_in.device_profile(context, provider_id))
    if view.session is None or caller.may("admin"):
        return view
    return replace(view, session=SignInSession(view.session.state, view.session.expires_at))


@area.route("POST", SIGN_IN, "admin", status=202, answers=SignInView)
async def start_sign_in(context: Context, caller: Caller, provider_id: str, body: NewSignIn) -> Response:
    """Start a device sign-in, and then ask while it is pending. Or store Grok's API key, which answers 200."""
    from actors.clis import sign_in

    profile = sign_in.device_profile(context, provider_id)
    if body.method == "device":
        await sign_in.start(context, profile)
    elif key := (body.api_key or "").strip():
        await sign_in.use_key(context, profile, decode(msgspec.json.encode({"apiKey": key}), ProviderPatch))
    else:
        raise invalid("apiKey", "Paste the key.")
    return json_response(await get_sign_in(context, caller, provider_id), 202 if body.method == "device" else 200)


@area.route("DELETE", SIGN_IN, "admin")
async def end_sign_in(context: Context, caller: Caller, provider_id: str, query: SignOut) -> SignInView:
    """Remove EYAS's sign-in and the stored key. With `target=session`, only cancel a pending sign-in."""
    from actors.clis import sign_in

    profile = sign_in.device_profile(context, provider_id)
    await (sign_in.cancel if query.target else sign_in.sign_out)(context, profile)
    return await get_sign_in(context, caller, provider_id)
