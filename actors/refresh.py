"""A model refresh, as a supervised job. On any failure the stored list stays as it was."""

from actors.context import Context
from actors.runtime import BRUTAL_KILL, Address, ChildSpec, Job, Reply, Restart
from actors.runtime.supervision import start_child
from eyas.errors import Refusal
from eyas.providers.call import list_models
from eyas.providers.directory import Entry
from eyas.providers.failures import ProviderError
from eyas.providers.registry import EMBEDDED
from eyas.record import new_id


class Refresh(Job):
    def __init__(self, context: Context, entry: Entry, reply: Reply[Entry]) -> None:
        self._context, self._entry, self._reply = context, entry, reply

    async def run(self) -> None:
        provider_id = self._entry.provider.id
        try:
            if self._entry.lacks_key:
                raise ProviderError("auth", "no_key", "No API key is stored.")
            if not (listed := await list_models(self._context.http, self._entry.endpoint)):
                raise _failure("ModelDiscoveryEmpty", "other", "The provider lists no chat models.")
            directory = await self._context.providers.change(lambda old: old.with_listing(provider_id, listed))
            self._reply.send(directory.entry(provider_id))
        except ProviderError as error:
            self._reply.fail(_failure("ModelDiscoveryFailed", error.kind, error.as_turn_error().detail))
        except Refusal as refusal:
            self._reply.fail(refusal)


async def refresh_models(context: Context, entry: Entry) -> Entry:
    if not entry.enabled:
        raise Refusal(409, "provider_disabled", "Switch the provider on first. Until then it is not contacted.")
    if entry.provider.id == EMBEDDED:
        return entry
    reply: Reply[Entry] = Reply()
    spec = ChildSpec(
        Address(f"refresh/{entry.provider.id}-{new_id()}"),
        lambda: Refresh(context, entry, reply),
        Restart.TEMPORARY,
        BRUTAL_KILL,
    )
    await start_child(context.jobs, spec)
    spec.address.monitor(lambda _: reply.fail(_failure("ModelDiscoveryFailed", "aborted", "The job was ended.")))
    return await reply.wait()


def _failure(code: str, kind: str, detail: str) -> Refusal:
    message = f"Refresh failed, and the model list was left unchanged. {detail}"
    return Refusal(502, code, message, error=code, kind=kind, detail=detail)
