"""Parses the command line. Each command is imported only when it runs, so that `--help` is quick."""

import argparse
import sys

from eyas import __version__
from eyas.errors import StartError


def parser() -> argparse.ArgumentParser:
    eyas = argparse.ArgumentParser(prog="eyas", description="A self-hosted AI workspace.")
    eyas.add_argument("--version", action="version", version=f"eyas {__version__}")
    commands = eyas.add_subparsers(dest="command", required=True)
    commands.add_parser("serve", help="run the daemon in the foreground")
    chat = commands.add_parser("chat", help="talk to the running daemon as its owner")
    chat.add_argument("text", nargs="*", help="one message, or - to read it from stdin; without it, chat interactively")
    chat.add_argument("-c", "--conversation", metavar="ID", help="go on with this conversation")
    chat.add_argument("-m", "--model", metavar="PROVIDER/MODEL", help="answer with this model")
    doctor = commands.add_parser("doctor", help="check this installation, and name the remedy for each fault")
    doctor.add_argument("--json", action="store_true", help="print the findings as JSON")
    doctor.add_argument("--prove", action="store_true", help="also run each coding CLI among traps, at no cost")
    return eyas


def main() -> None:
    arguments = parser().parse_args()
    try:
        if arguments.command == "serve":
            from eyas.cli.serve import serve

            sys.exit(serve())
        if arguments.command == "doctor":
            from eyas.cli.doctor import doctor

            sys.exit(doctor(as_json=arguments.json, prove=arguments.prove))
        from eyas.cli.chat import chat

        sys.exit(chat(" ".join(arguments.text) if arguments.text else None, arguments.conversation, arguments.model))
    except StartError as error:
        sys.exit(f"eyas: {error}")
    except UnicodeError:
        sys.exit("eyas: The input is not UTF-8 text.")
    except KeyboardInterrupt:
        sys.exit(130)
