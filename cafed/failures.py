"""What a user is told when the server fails."""

import errno
import sys
from contextlib import suppress

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

NO_SPACE = 507, "The server has run out of space, so this was not stored. Tell an admin, and then try again."
NO_DATABASE = 503, "The database cannot be used just now. Your saved work is safe; try again in a moment."
UNEXPECTED = 500, "The server could not finish this. Your saved work is safe; try again in a moment."


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    status, message = NO_DATABASE if isinstance(error, OperationalError | InterfaceError) else UNEXPECTED
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT):
        status, message = NO_SPACE
        for handler in request.upload_handlers:
            with suppress(OSError):
                handler.upload_interrupted()
        with suppress(OSError):  # A browser reads no reply until it has sent all of its upload.
            while request.read(2**20):
                pass
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message}, status=status)
    return HttpResponse(render_to_string("500.html", {"message": message}), status=status)
