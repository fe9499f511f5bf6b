"""Refusals whose message is written for the user. The command line, the API and tasks show it as it is."""


class Refusal(Exception):
    status = 400
    headers: dict[str, str] = {}


class BadInput(Refusal, ValueError):
    """A file, an answer or a setting is wrong; the message says what to change."""


class NotAllowed(Refusal):
    status = 403


class Conflict(Refusal):
    """The request was sound, but things have moved on."""

    status = 409


class TooMany(Refusal):
    status = 429

    def __init__(self, message: str, seconds: int) -> None:
        super().__init__(message)
        self.headers = {"Retry-After": str(seconds)}


class Unavailable(Refusal):
    """Another service did not answer."""

    status = 503
