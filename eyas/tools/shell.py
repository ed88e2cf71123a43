"""Running a command of the model's own."""

from typing import Annotated

import trio
from msgspec import Meta, Struct

from eyas.isolation.confinement import command_environment, policy_for
from eyas.isolation.policy import Policy
from eyas.isolation.system import find_program
from eyas.isolation.toolchains import Toolchains
from eyas.isolation.watch import Watch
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
    watch = Watch(reach)

    def prepare() -> tuple[list[str], dict[str, str], Policy | None]:
        toolchains = Toolchains(reach.places.user_home, reach.folders)
        environment = command_environment(toolchains, network=call.network or not confined)
        command = [find_program("bash", reach.folders) or "/bin/sh", "-c", "--", call.command]
        if not confined:
            return command, environment, None
        watch.begin()
        return command, environment, policy_for(reach, toolchains.paths, writable=True, network=call.network)

    try:
        finished = await run_program(context, *await trio.to_thread.run_sync(prepare), timeout=timeout)
    finally:
        with trio.CancelScope(shield=True):
            undone = await trio.to_thread.run_sync(watch.end)

    lines = [
        finished.output.text(stopped=isinstance(finished.ending, str)).rstrip("\n"),
        f"[{_ending(finished, timeout)}]",
    ]
    if call.outside_sandbox and confined:
        lines.append("[It ran inside the sandbox: this server lets no command leave it.]")
    if undone:
        advice = "A command may not make files that other programs obey. Use write_file, which asks the user."
        lines.append(f"[{advice} {' '.join(undone).encode(errors='replace')[:3000].decode(errors='ignore')}]")
    return Output("\n".join(filter(None, lines)), failed=finished.ending != 0 or bool(undone))


def _ending(finished: Finished, timeout: float) -> str:
    match finished.ending:
        case "timeout":
            return f"Stopped after {timeout:g} s, with all that it started. If it needs longer, raise `timeout`."
        case "flood":
            return f"Stopped after printing over {MAX_PRINTED_BYTES >> 20} MiB. Filter its output."
        case status:
            return f"Exit status {status}"
