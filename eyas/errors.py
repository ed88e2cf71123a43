"""Failures that a person is meant to read."""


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
