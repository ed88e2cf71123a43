"""Parses the command line. Each command is imported only when it runs, so that `--help` is quick."""

import argparse
import os
import signal
import sys

from eyas import __version__
from eyas.errors import Refusal, StartError, explained


def parser() -> argparse.ArgumentParser:
    eyas = argparse.ArgumentParser(prog="eyas", description="A self-hosted AI workspace.")
    eyas.add_argument("--version", action="version", version=f"eyas {__version__}")
    commands = eyas.add_subparsers(dest="command", required=True, metavar="COMMAND")
    serve = commands.add_parser("serve", help="run the daemon in the foreground")
    serve.epilog = "Its data is in EYAS_HOME (~/.eyas). It listens on EYAS_HOST (127.0.0.1) and EYAS_PORT (3100)."
    chat = commands.add_parser("chat", help="talk to the running daemon as its owner")
    chat.add_argument("text", nargs="*", help="one message, or - to read it from stdin; without it, chat interactively")
    chat.add_argument("-c", "--conversation", metavar="ID", help="go on with this conversation")
    chat.add_argument("-m", "--model", metavar="[PROVIDER/]MODEL", help="answer with this model")
    doctor = commands.add_parser("doctor", help="check this installation, and name the remedy for each fault")
    doctor.add_argument("--json", action="store_true", help="print the findings as JSON")
    doctor.add_argument("--prove", action="store_true", help="also run each coding CLI among traps, at no cost")
    status = commands.add_parser("status", help="say whether the daemon runs, and how it is")
    status.add_argument("--json", action="store_true", help="print it as JSON")
    top = commands.add_parser("top", help="watch the running daemon's actors and processes")
    top.epilog = "Its last line names the keys. Into a pipe, it prints the tree once."
    backup = commands.add_parser("backup", help="save the installation in one encrypted file, also while it runs")
    restore = commands.add_parser("restore", help="unpack a backup into an empty home")
    for command in (backup, restore):
        command.add_argument("file", metavar="FILE")
        command.epilog = "The passphrase is asked for, or taken from EYAS_BACKUP_PASSPHRASE."
    service = commands.add_parser("service", help="run EYAS under systemd or launchd").add_subparsers(required=True)
    install = service.add_parser("install", help="write this user's unit or plist, with this shell's home and PATH")
    install.add_argument("--print", action="store_true", help="print it instead")
    install.add_argument("--system", action="store_true", help="print a unit of the system that runs as this user")
    user = commands.add_parser("user", help="let a locked-out user back in").add_subparsers(required=True)
    reset = user.add_parser("reset-password", help="set a password, which is asked for or read from stdin")
    reset.add_argument("username", nargs="?", help="the first owner by default")
    commands.add_parser("forget-secrets", help="after losing master.key: drop what only that key could open")
    return eyas


def main() -> None:
    arguments = parser().parse_args(sys.argv[1:] or ["--help"])
    try:
        sys.exit(_run(arguments))
    except (StartError, Refusal) as error:
        sys.exit(f"eyas: {error}")
    except BrokenPipeError:
        # A reader such as `head` has had enough. Python would complain as it flushes the rest.
        os._exit(128 + signal.SIGPIPE)
    except OSError as error:
        sys.exit(f"eyas: {explained(error)}")
    except UnicodeError:
        sys.exit("eyas: The input is not UTF-8 text.")
    except KeyboardInterrupt:
        sys.exit(130)


def _run(arguments: argparse.Namespace) -> int:
    match arguments.command:
        case "serve":
            from eyas.cli.serve import serve

            return serve()
        case "doctor":
            from eyas.cli.doctor import doctor

            return doctor(as_json=arguments.json, prove=arguments.prove)
        case "status":
            from eyas.cli.status import status

            return status(as_json=arguments.json)
        case "top":
            from eyas.cli.top import top

            return top()
        case "backup" | "restore":
            from eyas.cli.backup import backup, restore

            return (backup if arguments.command == "backup" else restore)(arguments.file)
        case "service":
            from eyas.cli.service import install

            return install(system=arguments.system, only_print=arguments.print)
        case "user" | "forget-secrets":
            from eyas.cli.rescue import forget_secrets, reset_password

            return reset_password(arguments.username) if arguments.command == "user" else forget_secrets()
        case _:
            from eyas.cli.chat import chat

            return chat(" ".join(arguments.text) if arguments.text else None, arguments.conversation, arguments.model)
