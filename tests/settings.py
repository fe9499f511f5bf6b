"""The real settings, with a data folder that is thrown away. DATABASE_URL and REDIS_URL choose the setup as usual."""

import atexit
import os
import shutil
import tempfile

os.environ["CAFED_DATA_DIR"] = tempfile.mkdtemp(prefix="cafed-test-")
atexit.register(shutil.rmtree, os.environ["CAFED_DATA_DIR"], ignore_errors=True)
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright runs an event loop in the tests' thread.
os.environ.pop("CAFED_URL", None)

from cafed.settings import *  # noqa: F403
from cafed.settings import DATABASES

MAILERS = {"default": {"BACKEND": "django.core.mail.backends.locmem.EmailBackend"}}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
DATABASES["default"]["CONN_MAX_AGE"] = 0  # The live server starts a thread per request.
