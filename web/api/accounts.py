"""Set-up, login, users and API keys."""

from typing import Annotated

from msgspec import UNSET, Meta, UnsetType
from quart import Response

from actors import folders
from actors.context import Context
from eyas.agents.projects import PathText
from eyas.errors import not_found
from eyas.record import Record
from eyas.security.access import SCOPES_OF_ROLE, Caller, Credential, Role, Scope, User
from eyas.store import accounts as table
from web.proxy import base_path, client_address, outer_address
from web.routes import SESSION_COOKIE, Area, Done, json_response

area = Area()

Name = Annotated[str, Meta(min_length=1, max_length=200)]
Password = Annotated[str, Meta(max_length=1024)]


class UserView(Record, frozen=True):
    id: str
    username: str
    role: Role
    disabled: bool
    folder_grants: tuple[str, ...]
    created_at: str


class KeyView(Record, frozen=True):
    id: str
    name: str
    scopes: tuple[Scope, ...]
    created_at: str


class CreatedKey(KeyView, frozen=True):
    key: str


class SetupState(Record, frozen=True):
    needed: bool


class Login(Record, frozen=True):
    username: Name
    password: Password


class Setup(Login, frozen=True):
    token: Annotated[str, Meta(max_length=200)] = ""


class Session(Record, frozen=True):
    user: UserView
    token: str


class Me(Record, frozen=True):
    user: UserView


class PasswordChange(Record, frozen=True):
    current_password: Password
    password: Password


class NewUser(Login, frozen=True):
    role: Role = "user"


class UserPatch(Record, frozen=True):
    role: Role | UnsetType = UNSET
    disabled: bool | UnsetType = UNSET
    password: Password | UnsetType = UNSET
    folder_grants: Annotated[list[PathText], Meta(max_length=50)] | UnsetType = UNSET


class Users(Record, frozen=True):
    users: list[UserView]


class NewKey(Record, frozen=True):
    name: Name
    scopes: Annotated[list[Scope], Meta(min_length=1)]


class Keys(Record, frozen=True):
    keys: list[KeyView]
    allowed_scopes: tuple[Scope, ...]


@area.route("GET", "/setup", "public")
async def setup_state(context: Context) -> SetupState:
    """Whether the owner is still to be created."""
    return SetupState(await context.accounts.needs_setup())


@area.route("POST", "/setup", "public", answers=Session)
async def set_up(context: Context, body: Setup) -> Response:
    """Create the owner, with the token from the link that the daemon printed, and log in."""
    return await _logged_in(context, await context.accounts.set_up(body.token, body.username, body.password))


@area.route("POST", "/auth/login", "public", answers=Session)
async def log_in(context: Context, body: Login) -> Response:
    """Start a session. Its token comes in the answer and as a cookie."""
    user = await context.accounts.log_in(body.username, body.password, client_address())
    return await _logged_in(context, user)


@area.route("POST", "/auth/logout", "signed_in", answers=Done)
async def log_out(context: Context, caller: Caller) -> Response:
    """End this session."""
    if caller.credential.kind == "session":
        await context.accounts.revoke(caller.user, caller.credential.id)
    response = json_response(Done())
    response.delete_cookie(SESSION_COOKIE, path=base_path() or "/")
    return response


@area.route("GET", "/auth/me", "signed_in")
async def me(caller: Caller) -> Me:
    """Who is asking."""
    return Me(_user(caller.user))


@area.route("POST", "/auth/password", "account")
async def change_password(context: Context, caller: Caller, body: PasswordChange) -> Done:
    """Change one's own password, which ends one's other sessions."""
    await context.accounts.change_own_password(caller, body.current_password, body.password, client_address())
    return Done()


@area.route("GET", "/users", "admin")
async def list_users(context: Context) -> Users:
    """All users."""
    return Users([_user(user) for user in await context.store.read(table.users)])


@area.route("POST", "/users", "admin", status=201)
async def create_user(context: Context, caller: Caller, body: NewUser) -> UserView:
    """Add a user. Only an owner can add an owner."""
    return _user(await context.accounts.create_user(caller, body.username, body.password, body.role))


@area.route("PATCH", "/users/<user_id>", "admin")
async def change_user(context: Context, caller: Caller, user_id: str, body: UserPatch) -> UserView:
    """Change a user's role, password or granted folders, or lock them out. Their conversations are kept."""
    grants = None if body.folder_grants is UNSET else await folders.checked(context, caller.user, body.folder_grants)
    user = await context.accounts.change_user(
        caller,
        user_id,
        role=body.role or None,
        disabled=None if body.disabled is UNSET else body.disabled,
        password=None if body.password is UNSET else body.password,
        folder_grants=None if grants is None else tuple(folder.path for folder in grants),
    )
    return _user(user)


@area.route("GET", "/api-keys", "account")
async def list_keys(context: Context, caller: Caller) -> Keys:
    """One's own API keys, and the scopes that one's role allows a new key."""
    keys = await context.store.read(lambda db: table.api_keys(db, caller.user.id))
    return Keys([_key(key) for key in keys], SCOPES_OF_ROLE[caller.user.role])


@area.route("POST", "/api-keys", "account", status=201)
async def create_key(context: Context, caller: Caller, body: NewKey) -> CreatedKey:
    """Make an API key. It is shown this once."""
    token, key = await context.accounts.create_key(caller, body.name, body.scopes)
    return CreatedKey(key.id, key.name, key.scopes, key.created_at, token)


@area.route("DELETE", "/api-keys/<key_id>", "account")
async def revoke_key(context: Context, caller: Caller, key_id: str) -> Done:
    """Revoke one of one's own API keys."""
    if not await context.accounts.revoke(caller.user, key_id):
        raise not_found("api_key")
    return Done()


async def _logged_in(context: Context, user: User) -> Response:
    token = await context.accounts.open_session(user)
    response = json_response(Session(_user(user), token))
    path, secure = base_path() or "/", outer_address().startswith("https:")
    lifetime = context.accounts.session_seconds
    response.set_cookie(SESSION_COOKIE, token, lifetime, path=path, secure=secure, httponly=True, samesite="Lax")
    return response


def _user(user: User) -> UserView:
    return UserView(user.id, user.username, user.role, user.disabled, user.folder_grants, user.created_at)


def _key(key: Credential) -> KeyView:
    return KeyView(key.id, key.name, key.scopes, key.created_at)
