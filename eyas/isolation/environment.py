"""A child process gets only the variables that it needs. The daemon's own may hold any secret."""

import os

_BASICS = ("PATH", "HOME", "TMPDIR", "TZ", "LANG", "LC_", "USER", "LOGNAME", "LD_LIBRARY_PATH", "PYTHONPATH")
AUTHORITIES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
NETWORK = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", *AUTHORITIES)


def allowed_environment(*also: str) -> dict[str, str]:
    """A name that ends in an underscore stands for all that begin with it."""
    names = (*_BASICS, *also)
    prefixes = tuple(name for name in names if name.endswith("_"))
    return {name: value for name, value in os.environ.items() if name.upper() in names or name.startswith(prefixes)}


def for_downloading_models() -> dict[str, str]:
    return allowed_environment("HF_", "XDG_CACHE_HOME", *NETWORK) | {"HF_HUB_DISABLE_TELEMETRY": "1"}
