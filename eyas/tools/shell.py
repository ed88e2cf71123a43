"""Running a command of the model's own."""

from typing import Annotated

import trio
from msgspec import Meta, Struct

from eyas.isolation.confinement import command_environment, policy_for
from eyas.isolation.git_home import with_git_home
from eyas.isolation.git_index import Skips, hidden_by_checkout
from eyas.isolation.policy import Policy
from eyas.isolation.system import find_program
from eyas.isolation.toolchains import Toolchains
from eyas.isolation.watch import Watch
from eyas.privacy.clipping import head_within
from eyas.tools.shell_checkout import Checkouts
from eyas.tools.shell_process import MAX_PRINTED_BYTES, Finished, has_sandbox, run_program
from eyas.tools.tool import Intent, Output, ToolContext, ToolError, tool

# Linux takes no longer argument than 128 KiB.
MAX_COMMAND_BYTES = 100_000
# Of the turn's tool timeout, so that this tool's own result, with the output so far, comes first.
_SHARE_OF_TOOL_TIMEOUT = 0.95


class CommandInput(Struct, frozen=True, forbid_unknown_fields=True):
    command: Annotated[str, Meta(min_length=1, description="A bash command line.")]
    network: Annotated[bool, Meta(description="Allow network access. The user is asked.")] = False
    timeout: Annotated[int, Meta(ge=1, description="Seconds after which it is stopped.")] = 120
    outside_sandbox: Annotated[bool, Meta(description="Only if the sandbox made it fail. The user is asked.")] = False


def _intent(call: CommandInput) -> Intent:
    return Intent(command=call.command, network=call.network, leaves_sandbox=call.outside_sandbox)


@tool("shell", _intent)
async def run_command(context: ToolContext, call: CommandInput) -> Output:
    """Run a command in the working directory, in a sandbox that can change only the conversation's folders.

    Each call is a fresh shell with no input. Background processes, /tmp and HOME end with it.
    """
    if "\0" in call.command or len(call.command.encode()) > MAX_COMMAND_BYTES:
        raise ToolError("The command is too long or holds a NUL character. Write a script to a file and run that.")
    reach = context.reach
    await trio.to_thread.run_sync(reach.resolve, ".")
    may_leave = context.config.security.cli_sandbox == "auto"
    confined = await has_sandbox(context) and not (call.outside_sandbox and may_leave)
    timeout = min(call.timeout, context.config.model.cli.tool_timeout_ms / 1000 * _SHARE_OF_TOOL_TIMEOUT)
    watch, skips = Watch(reach), Skips(reach)

    def prepare() -> tuple[list[str], dict[str, str], Policy | None, Checkouts]:
        toolchains = Toolchains(reach.places.user_home, reach.folders)
        environment = command_environment(toolchains, network=call.network or not confined)
        command = [find_program("bash", reach.folders) or "/bin/sh", "-c", "--", call.command]
        if not confined:
            return command, environment, None, Checkouts(reach, ())
        policy = policy_for(reach, toolchains.paths, writable=True, network=call.network)
        hidden = hidden_by_checkout(reach, policy)
        try:
            watch.begin(timeout)
            skips.begin(hidden)
        except OSError as error:
            raise ToolError(f"EYAS cannot write to its data folder ({error.strerror}), so nothing was run.") from None
        command = with_git_home(reach, (name for names in hidden.values() for name in names), command)
        return command, environment, policy, Checkouts(reach, watch.checkouts)

    try:
        command, environment, policy, checkouts = await trio.to_thread.run_sync(prepare)
        finished = await run_program(context, command, environment, policy, timeout=timeout)
    finally:
        with trio.CancelScope(shield=True):
            warnings, undone = await trio.to_thread.run_sync(lambda: (skips.end(), watch.end()))

    printed = finished.output.text(stopped=isinstance(finished.ending, str)).rstrip("\n")
    lines = [printed, *(f"[{note}]" for note in (_ending(finished, timeout), *warnings))]
    if call.outside_sandbox and confined:
        lines.append("[It ran inside the sandbox: this server lets no command leave it.]")
    if half_done := await checkouts.problem(context, printed) if confined else None:
        way = "with `outside_sandbox`" if may_leave else "by asking the user, as this server has no `outside_sandbox`"
        lines.append(f"[{half_done} See `git status`, then restore or remove them {way}.]")
    if undone:
        advice = "A command may not make files that other programs obey. Use write_file, which asks the user."
        lines.append(f"[{advice} {head_within(' '.join(undone).encode(errors='replace').decode(), 2000)}]")
    return Output("\n".join(filter(None, lines)), failed=finished.ending != 0 or bool(undone or half_done))


def _ending(finished: Finished, timeout: float) -> str:
    match finished.ending:
        case "timeout":
            return f"Stopped after {timeout:g} s, with all that it started. If it needs longer, raise `timeout`."
        case "flood":
            return f"Stopped after printing over {MAX_PRINTED_BYTES >> 20} MiB. Filter its output."
        case status:
            return f"Exit status {status}"
