"""Whether a model runs on the user's own machines. That follows from where it is reached, never from its name."""

from eyas.addresses import is_loopback, origin
from eyas.config import Config
from eyas.privacy.policy import Policy
from eyas.providers.directory import Directory
from eyas.providers.models import ModelRef
from eyas.providers.registry import EMBEDDED


def is_local(model: ModelRef, directory: Directory, policy: Policy, config: Config) -> bool:
    entry = directory.entry(model.provider_id)
    if model.provider_id == EMBEDDED:
        return True
    if entry.provider.kind == "cli" or directory.facts(model).remote:
        return False
    host = origin(entry.endpoint.base_url)[1]
    return config.privacy.loopback_is_local if is_loopback(host) else host in policy.local_hosts
