"""Who may do what."""

from typing import Literal, TypeAlias

from msgspec import Struct

from eyas.errors import Refusal

Role: TypeAlias = Literal["owner", "admin", "user", "guest"]
Scope: TypeAlias = Literal["chat", "mcp", "metrics", "admin"]
# What a route asks of its caller. `read` is one's own conversations, `account` one's own password and keys,
# `lists` the providers, models, agents and tools that there are.
Access: TypeAlias = Literal["public", "signed_in", "lists", "read", "chat", "mcp", "metrics", "account", "admin"]

ALL_SCOPES: tuple[Scope, ...] = ("chat", "mcp", "metrics", "admin")
SCOPES_OF_ROLE: dict[Role, tuple[Scope, ...]] = {
    "owner": ALL_SCOPES,
    "admin": ALL_SCOPES,
    "user": ("chat", "mcp"),
    "guest": (),
}
_SCOPE_NEEDED: dict[Access, Scope] = {
    "read": "chat",
    "chat": "chat",
    "mcp": "mcp",
    "metrics": "metrics",
    "account": "admin",
    "admin": "admin",
}


class User(Struct, frozen=True):
    id: str
    username: str
    # The name as it is compared.
    username_key: str
    password_hash: str
    role: Role
    disabled: bool
    created_at: str
    # The host's folders within which they may pick. Owners and admins need none.
    folder_grants: tuple[str, ...] = ()

    @property
    def is_admin(self) -> bool:
        return self.role in ("owner", "admin")

    @property
    def may_chat(self) -> bool:
        return not self.disabled and "chat" in SCOPES_OF_ROLE[self.role]


class Credential(Struct, frozen=True):
    """A session or an API key. Only a digest of its token is kept."""

    digest: bytes
    id: str
    user_id: str
    kind: Literal["session", "key"]
    name: str
    scopes: tuple[Scope, ...]
    created_at: str
    expires_at: str | None


class Caller(Struct, frozen=True):
    user: User
    credential: Credential

    def require(self, access: Access) -> None:
        """A key never does more than its user's present role allows."""
        scope = _SCOPE_NEEDED.get(access)
        if access == "lists" and "admin" not in self.credential.scopes:
            scope = "chat"
        if access in ("chat", "mcp", "metrics", "admin") and scope not in SCOPES_OF_ROLE[self.user.role]:
            raise forbidden()
        if scope is not None and scope not in self.credential.scopes:
            raise Refusal(403, "missing_scope", f"This API key lacks the scope {scope}.", scope=scope)

    def may(self, access: Access) -> bool:
        try:
            self.require(access)
        except Refusal:
            return False
        return True

    def whose_figures(self, asked_for: str | None) -> str | None:
        """An admin sees anyone's, or with None everyone's. Others see their own."""
        if self.may("admin"):
            return asked_for
        self.require("read")
        if asked_for not in (None, self.user.id):
            raise forbidden()
        return self.user.id

    def require_authority_over(self, role: Role) -> None:
        if role == "owner" and self.user.role != "owner":
            raise forbidden()


def forbidden() -> Refusal:
    return Refusal(403, "forbidden", "Your role does not allow this. Ask an owner or admin.")
