"""The host's sign-in to Claude Code, in each of its forms, and nothing else of the host's. It blocks."""

import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from eyas.addresses import is_loopback, origin
from eyas.clis.profile import Site
from eyas.isolation.running import output_of

CREDENTIALS = ".claude/.credentials.json"
_KEYS = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN")
_ADDRESS = ("ANTHROPIC_BASE_URL", "ANTHROPIC_CUSTOM_HEADERS")
_MODELS = ("ANTHROPIC_MODEL", "ANTHROPIC_DEFAULT_", "ANTHROPIC_SMALL_FAST_MODEL")
_KEYCHAIN = ("/usr/bin/security", "find-generic-password", "-s", "Claude Code-credentials", "-w")


class _Cloud(Struct, frozen=True):
    # Beginnings of names.
    variables: tuple[str, ...]
    # Those that name a file.
    file_variables: tuple[str, ...]
    in_home: str


_CLOUDS = {
    "CLAUDE_CODE_USE_BEDROCK": _Cloud(
        ("AWS_", "ANTHROPIC_BEDROCK_", "CLAUDE_CODE_SKIP_BEDROCK_AUTH"),
        (
            *("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "AWS_CA_BUNDLE"),
            *("AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE"),
        ),
        ".aws",
    ),
    "CLAUDE_CODE_USE_VERTEX": _Cloud(
        (
            *("ANTHROPIC_VERTEX_", "CLAUDE_CODE_SKIP_VERTEX_AUTH", "CLOUD_ML_REGION", "VERTEX_REGION_"),
            *("GOOGLE_APPLICATION_CREDENTIALS", "GOOGLE_CLOUD_PROJECT", "GCLOUD_PROJECT"),
        ),
        ("GOOGLE_APPLICATION_CREDENTIALS",),
        ".config/gcloud/application_default_credentials.json",
    ),
}


class Login(Struct, frozen=True):
    environment: Mapping[str, str]
    synced: Mapping[str, Path] = {}
    links: Mapping[str, Path] = {}
    read_only: tuple[Path, ...] = ()

    def __repr__(self) -> str:
        return "Login()"


def login_of(site: Site) -> Login | None:
    host = {name: value for name, value in site.host_environment.items() if value}
    gateway = {"ANTHROPIC_BASE_URL": site.base_url} if site.base_url else {}
    if site.api_key:
        return Login({**gateway, "ANTHROPIC_API_KEY": site.api_key})
    # Or whoever may edit the address could have the host's login sent to a server of their own.
    if site.base_url and not is_loopback(origin(site.base_url)[1]):
        return None
    for switch, cloud in _CLOUDS.items():
        if host.get(switch, "0").lower() not in ("0", "false") and not gateway:
            in_home = {cloud.in_home: path} if (path := site.host_home / cloud.in_home).exists() else {}
            files = [Path(host[name]) for name in cloud.file_variables if host.get(name, "").startswith("/")]
            return Login(_named(host, (switch, *cloud.variables, *_MODELS)), {}, in_home, (*in_home.values(), *files))
    address = {**_named(host, _ADDRESS), **gateway}
    if keys := {name: host[name] for name in _KEYS if name in host}:
        return Login({**address, **keys})
    own_folder = Path(host["CLAUDE_CONFIG_DIR"]) if "CLAUDE_CONFIG_DIR" in host else None
    file = (own_folder or site.host_home / ".claude") / ".credentials.json"
    if _access_token(_read(file)):
        return Login(address, {CREDENTIALS: file})
    # Without the refresh token: using it would void the keychain's, which the sandbox cannot write.
    if sys.platform == "darwin" and (token := _access_token(_from_keychain())):
        return Login({**address, "CLAUDE_CODE_OAUTH_TOKEN": token})
    key = _object(_read((own_folder or site.host_home) / ".claude.json")).get("primaryApiKey")
    return Login({**address, "ANTHROPIC_API_KEY": key}) if key and isinstance(key, str) else None


def _named(variables: Mapping[str, str], beginnings: tuple[str, ...]) -> dict[str, str]:
    return {name: value for name, value in variables.items() if name.startswith(beginnings)}


def _access_token(stored: bytes) -> str | None:
    match _object(stored):
        case {"claudeAiOauth": {"accessToken": str(token)}}:
            return token
    return None


def _object(data: bytes) -> dict[str, Any]:
    with suppress(msgspec.DecodeError, UnicodeError):
        return msgspec.json.decode(data, type=dict[str, Any])
    return {}


def _read(file: Path) -> bytes:
    with suppress(OSError):
        return file.read_bytes()
    return b""


def _from_keychain() -> bytes:
    return output_of(_KEYCHAIN, os.environ, timeout=10) or b""
