"""A policy as a Seatbelt profile, for macOS. It has been tested as text only, never on a Mac."""

from collections.abc import Sequence

from eyas.isolation.policy import Policy, layers, pinned

PROGRAM = "/usr/bin/sandbox-exec"

# A rule for one operation outranks one for a wildcard, so what a hidden folder denies by name is allowed by name.
_READ = "file-read* file-read-data file-read-xattr"
_BASE = """\
(version 1)
(deny default)
(allow process-fork process-exec)
(allow signal process-info* (target same-sandbox))
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.") (sysctl-name-prefix "kern.os")
  (sysctl-name "kern.argmax" "kern.hostname" "kern.maxfilesperproc" "kern.ngroups" "kern.usrstack64" "kern.version"))
(allow ipc-posix-sem)
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-read-metadata)
(allow file-read* (literal "/" "/dev/random" "/dev/urandom"))
(allow file-read* file-write-data (literal "/dev/null" "/dev/zero") (subpath "/dev/fd"))"""
_NETWORK = """\
(allow system-socket)
(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow network-bind network-inbound (local ip))
(allow mach-lookup (global-name "com.apple.SystemConfiguration.configd" "com.apple.trustd.agent"))"""
_TERMINAL = '(allow file-read* file-write-data file-ioctl (literal "/dev/tty") (regex #"^/dev/ttys[0-9]+$"))'


def profile(policy: Policy) -> str:
    """Of the rules that match, the last counts."""
    lines = [_BASE, *([_NETWORK] if policy.network else []), *([_TERMINAL] if policy.terminal else [])]
    rules = layers(policy)
    for path, access in rules.items():
        below = f"(subpath {_quoted(path)})"
        match access:
            case "write":
                lines.append(f"(allow {_READ} file-write* {below})")
            case "read":
                lines += [f"(allow {_READ} {below})", f"(deny file-write* {below})"]
            case _:
                lines.append(f"(deny file-read-data file-read-xattr file-write* {below})")
    for folder in (*policy.writable, *(pin for pins in pinned(rules).values() for pin in pins)):
        lines.append(f"(deny file-write-unlink (literal {_quoted(folder)}))")
    return "\n".join(lines)


def wrap(program: str, policy: Policy, command: Sequence[str]) -> list[str]:
    enter = ["/bin/sh", "-c", 'cd "$0" && exec "$@"', policy.working_directory]
    return [*enter, program, "-p", profile(policy), *command]


def _quoted(path: str) -> str:
    return '"' + path.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
