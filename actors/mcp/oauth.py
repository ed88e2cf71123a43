"""OAuth through the SDK: discovery, registration, PKCE and refresh. A sign-in is the installation's, not one user's."""

import httpx2
from mcp.client.oauth import OAuthApp, OAuthError, RegisteredClient, ServerSettings, StoreKey

from actors.context import Context
from actors.mcp.failures import explained
from actors.mcp.table import Link
from eyas.mcp.inventory import McpFailure
from eyas.mcp.secrets import tokens_in
from eyas.mcp.servers import callback_path
from eyas.security.vault import Vault
from eyas.store import mcp as table
from eyas.store.storage import Db

OWNER = "eyas"
ISSUER = "issuer"


class _Store:
    def __init__(self, context: Context, link: Link) -> None:
        self._store, self._vault, self._id = context.store, Vault(context.home.master_key), link.server.id
        self._tokens = link.tokens

    async def get(self, key: StoreKey | str, /) -> str | None:
        return self._noted(await self._store.read(lambda db: table.oauth_value(db, self._vault, self._id, str(key))))

    async def compare_and_set(
        self, key: StoreKey | str, expected: str | None, value: str | None, ttl: int | None, /
    ) -> bool:
        def job(db: Db) -> bool:
            if is_expected := table.oauth_value(db, self._vault, self._id, str(key)) == expected:
                table.put_oauth_value(db, self._vault, self._id, str(key), value, ttl)
            return is_expected

        self._noted(value)
        return await self._store.write(job)

    def _noted(self, value: str | None) -> str | None:
        self._tokens.extend([token for token in tokens_in(value or "") if token not in self._tokens])
        return value


def tokens_of(context: Context, link: Link) -> httpx2.Auth:
    return _app(context, link, None).auth(link.server.url or "", user_id=OWNER)


async def begin(context: Context, link: Link, user_id: str, origin: str) -> tuple[str, str]:
    """The address for the browser, and the state that it comes back with."""
    store, given = _Store(context, link), link.server.oauth_client
    try:
        auth = _app(context, link, origin).auth(link.server.url or "", user_id=OWNER)
        if given and given.client_id and await store.get(ISSUER) is None:
            # From now on the client's secret goes to this issuer alone, whichever the server names later.
            await store.compare_and_set(ISSUER, None, (await auth.discover()).authorization_server.issuer, None)
        request = await auth.start_authorization(link.challenge, session_id=user_id)
    except (OAuthError, ValueError) as error:
        raise _failure(link, error) from None
    return request.url, request.state


async def finish(context: Context, link: Link, user_id: str, origin: str, callback_url: str) -> None:
    try:
        await _app(context, link, origin).finish_authorization(callback_url, user_id=OWNER, session_id=user_id)
    except OAuthError as error:
        raise _failure(link, error) from None
    link.challenge = None


def _failure(link: Link, error: Exception) -> McpFailure:
    failure = explained(error if isinstance(error, OAuthError) else OAuthError(str(error)))
    failure.detail = link.hide(failure.detail)
    return failure


def _app(context: Context, link: Link, origin: str | None) -> OAuthApp:
    store, given = _Store(context, link), link.server.oauth_client

    async def settings(_: object) -> ServerSettings | None:
        if not (given and given.client_id and (issuer := await store.get(ISSUER))):
            return None
        return ServerSettings(
            client=RegisteredClient(issuer=issuer, client_id=given.client_id, client_secret=given.client_secret),
            # It has to be known beforehand, and is still this one issuer's alone.
            redirect_uri=origin and origin + callback_path(link.server.id),
            allow_fixed_redirect_uri=True,
        )

    return OAuthApp(
        "EYAS",
        store=store,
        redirect_uri=origin and origin + callback_path("{issuer_hash}"),
        client_metadata_url=given.client_metadata_url if given else None,
        server_settings=settings,
    )
