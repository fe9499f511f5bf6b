"""Waitress keeps a whole upload in a temporary file before the site sees it, and hangs up if the disk is full."""

import json
from contextlib import suppress

from waitress.buffers import BytesIOBasedBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import Error

from cafed.failures import NO_SPACE


class _NoSpace(Error):
    code, reason = NO_SPACE[0], "Insufficient Storage"

    def to_response(self, ident: str | None = None) -> tuple[str, list[tuple[str, str]], bytes]:
        body = json.dumps({"detail": self.body}).encode()
        return f"{self.code} {self.reason}", [("Content-Type", "application/json")], body


class _Nowhere(BytesIOBasedBuffer):
    def append(self, data: bytes) -> None:
        pass


class _Parser(HTTPRequestParser):
    def received(self, data: bytes) -> int:
        try:
            consumed = super().received(data)
        except OSError:
            with suppress(OSError):
                self.body_rcv.buf.close()
            self.body_rcv.buf = _Nowhere()
            consumed = super().received(data)
        if self.completed and self.body_rcv is not None and isinstance(self.body_rcv.buf, _Nowhere):
            self.error = _NoSpace(NO_SPACE[1])
        return consumed


class Channel(HTTPChannel):
    """Takes the rest of such an upload without keeping it, and then says what happened."""

    parser_class = _Parser
