"""The models of a gateway, for the CLIs that have to be told them. The last listing is kept in the CLI's home."""

import msgspec

from eyas.clis.profile import Site
from eyas.clis.sign_in_files import keep
from eyas.providers.call import list_models
from eyas.providers.http.client import HttpClient
from eyas.providers.models import ModelFacts
from eyas.providers.registry import Endpoint, Provider
from eyas.record import Record

# Taken for a model whose window the gateway does not tell.
WINDOW = 128_000
_FILE = "gateway-models.json"


class _Listing(Record, frozen=True):
    url: str
    models: dict[str, ModelFacts]


async def listed(http: HttpClient, site: Site, url: str) -> dict[str, ModelFacts]:
    """Raises ProviderError."""
    return await list_models(http, Endpoint(Provider("gateway", "The gateway", url), url, site.api_key))


def remember(site: Site, url: str, models: dict[str, ModelFacts]) -> None:
    keep(site.home / _FILE, msgspec.json.encode(_Listing(url, models)))


def chosen(site: Site, url: str, model: str | None, fallback: str) -> tuple[str, ModelFacts]:
    """The model to configure. The default is the first that was listed."""
    try:
        listing = msgspec.json.decode((site.home / _FILE).read_bytes(), type=_Listing)
        models = listing.models if listing.url == url else {}
    except (OSError, msgspec.DecodeError):
        models = {}
    model = model or next(iter(models), fallback)
    return model, models.get(model, ModelFacts())
