"""Whether each coding CLI is there, and runs isolated."""

from msgspec.structs import replace

from actors.context import Context
from actors.refresh import refresh_models
from eyas.clis.views import IsolationView
from eyas.errors import Refusal, not_found
from eyas.security.access import Caller
from web.routes import Area

area = Area()

ISOLATION = "/model/providers/<provider_id>/isolation"


@area.route("GET", ISOLATION, "lists")
async def get_isolation(context: Context, caller: Caller, provider_id: str) -> IsolationView:
    """A CLI's program, its sign-in, and how its last checks went. Paths and details are for admins."""
    if context.directory.entry(provider_id).provider.kind != "cli":
        raise not_found("cli")
    from actors.clis.checking import isolation_view

    view = await isolation_view(context, provider_id)
    if caller.may("admin"):
        return view
    checks = [replace(check, detail="") for check in view.checks]
    return replace(view, checks=checks, runtime=replace(view.runtime, path=None), host_cli=None, can_verify=False)


@area.route("POST", f"{ISOLATION}/verify", "admin")
async def verify_isolation(context: Context, caller: Caller, provider_id: str) -> IsolationView:
    """Run the checks now, without a model call. It also refreshes the models."""
    if not (await get_isolation(context, caller, provider_id)).can_verify:
        message = "This needs Grok, Kimi or OpenCode, installed and switched on. Claude Code is checked by each turn."
        raise Refusal(409, "verifyUnavailable", message)
    context.clis.forget(provider_id)
    try:
        await refresh_models(context, context.directory.entry(provider_id))
    except Refusal:
        # A failed check is an answer. A CLI that never got as far is not.
        if context.clis.standing(provider_id).status == "unverified":
            raise
    return await get_isolation(context, caller, provider_id)
