"""The settings that a public site gets, with the variables that docker-compose.yml passes on."""

import json
import os
import re
import subprocess
import sys

from cafed.data_folder import secret_key
from tests.services import COMPOSE

PROBE = """
import json
from cafed.site import start_django
start_django()
from django.conf import settings
from django.core.mail import mailers
from django.core.management import call_command
from django.test import Client
call_command("check", deploy=True, fail_level="DEBUG")
proxied = Client(headers={"Host": "labels.example.org", "X-Forwarded-Proto": "https"}).get("/login/")
plain = Client(headers={"Host": "127.0.0.1:8000"})
print(json.dumps({
    "headers": dict(proxied.headers),
    "secure": [proxied.cookies["csrftoken"]["secure"], settings.SESSION_COOKIE_SECURE],
    "plain": [plain.get(path).get("Location") for path in ("/login/", "/healthz")],
    "settings": [settings.DEBUG, settings.PROXIES, mailers.default.host, mailers.default.use_tls],
}))
"""


def test_the_compose_setup_passes_the_deployment_check_and_insists_on_tls(tmp_path):
    given = {"CAFED_URL": "https://labels.example.org", "EMAIL_URL": "smtp+tls://me:hush@mail.example.org:587"}
    passed = {
        name: re.sub(r"\$\{(\w+):[-?]([^}]*)\}", lambda part: given.get(part[1], part[2]), value)
        for name, value in COMPOSE["services"]["web"]["environment"].items()
    }
    passed |= {"CAFED_DATA_DIR": str(tmp_path), "DATABASE_URL": "", "DJANGO_ALLOW_ASYNC_UNSAFE": ""}
    done = subprocess.run([sys.executable, "-c", PROBE], env=os.environ | passed, capture_output=True, text=True)
    assert "System check identified no issues (0 silenced)" in done.stdout, done.stderr
    seen = json.loads(done.stdout.splitlines()[-1])
    assert seen["secure"] == [True, True]
    assert seen["plain"] == ["https://labels.example.org/login/", None]
    assert seen["settings"] == [False, 1, "mail.example.org", True]
    assert seen["headers"]["Strict-Transport-Security"].startswith("max-age=2592000")


def test_only_the_web_server_is_published_and_no_password_has_a_default():
    published = {name: each["ports"] for name, each in COMPOSE["services"].items() if "ports" in each}
    assert published == {"web": ["127.0.0.1:8000:8000"]}
    assert not any("network_mode" in each for each in COMPOSE["services"].values())
    assert "${POSTGRES_PASSWORD:?" in COMPOSE["services"]["web"]["environment"]["DATABASE_URL"]


def test_each_site_makes_a_key_of_its_own_and_keeps_it_private(tmp_path_factory):
    one, other = (tmp_path_factory.mktemp("site") for _ in range(2))
    assert secret_key(one) == secret_key(one) != secret_key(other)
    assert (one / "secret-key").stat().st_mode & 0o077 == 0


def test_pages_run_only_our_own_scripts(client, db):
    policy = set(client.get("/login/")["Content-Security-Policy"].split("; "))
    assert policy >= {"default-src 'self'", "object-src 'none'", "form-action 'self'", "frame-ancestors 'none'"}
    assert not [each for each in policy if "unsafe" in each or "*" in each or "script-src" in each]
