import gc
import sys

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.urls import get_resolver

from cafed.data_folder import clear_leftovers
from cafed.site import start_django

if sys.platform != "win32":
    import resource

    # Django keeps each file of an upload open, and a folder may hold thousands.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(10_240, hard % 2**63)), hard))

# A submit waits for the interpreter after each of its two dozen queries, by default 5 ms while a page is being drawn.
sys.setswitchinterval(0.0005)
start_django()
clear_leftovers(settings.FILE_UPLOAD_TEMP_DIR)
application = WSGIHandler()
get_resolver().reverse_dict  # noqa: B018 (imports every view now, so that no request has to)
gc.freeze()  # Or each full collection would walk through all that was imported, in the middle of a request.
