"""Failures that a person is meant to read."""

import errno


class Refusal(Exception):
    """A request that cannot be met. The page translates `code`; `message` is for programs and terminals."""

    def __init__(self, status: int, code: str, message: str, **values: object) -> None:
        super().__init__(message)
        self.status = status
        self.code = code
        self.message = message
        self.values = values

    def body(self) -> dict[str, object]:
        return {"error": self.message, "code": self.code, "message": self.message, **self.values}


def not_found(what: str) -> Refusal:
    return Refusal(404, f"{what}_not_found", f"There is no such {what.replace('_', ' ')}.")


def invalid(field: str, problem: str) -> Refusal:
    issues = [{"path": field, "message": problem}]
    message = f"{field}: {problem}"
    return Refusal(400, "invalid_request", message, error="ValidationError", field=field, issues=issues)


def too_large(field: str, limit: int) -> Refusal:
    message = f"{field} is over the limit of {limit:,} bytes."
    return Refusal(413, "too_large", message, field=field, limit=limit)


class StartError(Exception):
    """Why a command cannot run, in one line that names the remedy."""


_REMEDIES = {
    errno.ENOSPC: "Make room on that disk.",
    errno.EDQUOT: "Make room on that disk.",
    errno.EROFS: "Make that disk writable, or choose another place.",
    errno.EACCES: "Run this as the user who owns it.",
    errno.ENOENT: "Check the path.",
}


def explained(error: OSError) -> str:
    place = f"{error.filename}: " if error.filename else ""
    return f"{place}{error.strerror or error}. {_REMEDIES.get(error.errno or 0, '')}".rstrip()
