"""Real servers on free loopback ports: PostgreSQL, Redis, and the product as its users start it.

`python -m tests.services COMMAND...` runs a command with DATABASE_URL and REDIS_URL naming fresh servers.
"""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import requests
import yaml

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(found, seconds=120, what="a condition"):
    """Returns what `found()` gives as soon as that is true. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (result := found()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.05)
    return result


def answers(url):
    with suppress(requests.RequestException):
        return requests.get(url, timeout=30).ok
    return False


@contextmanager
def process(command, log, stop=signal.SIGTERM, **options):
    """A process in a group of its own, which ends with the block."""
    with Path(log).open("ab") as out:
        started = subprocess.Popen(list(map(str, command)), stdout=out, stderr=out, start_new_session=True, **options)
    try:
        yield started
    finally:
        started.send_signal(stop)
        with suppress(subprocess.TimeoutExpired):
            started.wait(10)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(started.pid, signal.SIGKILL)
        started.wait()


def find_postgres():
    """The folder with the server's programs. Debian keeps it off PATH."""
    found = [*filter(None, [shutil.which("initdb")]), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))]
    return Path(found[0]).resolve().parent if found else None


@contextmanager
def postgres():
    """Yields the URL of an empty database."""
    programs, port = find_postgres(), free_port()
    with tempfile.TemporaryDirectory(prefix="cafed-postgres-") as folder:
        options = {"cwd": folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(folder, "nobody")
            options["user"] = "nobody"
        init = [
            programs / "initdb",
            "-D",
            "data",
            "-U",
            "cafed",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--no-locale",
            "--no-sync",
        ]
        subprocess.run(init, check=True, stdout=subprocess.DEVNULL, **options)
        start = [programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", folder]
        with process(start, Path(folder, "log"), signal.SIGINT, **options):
            ready = [programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(port), "-U", "cafed", "-d", "postgres"]
            wait_for(lambda: subprocess.run(ready).returncode == 0, what="PostgreSQL")
            yield f"postgres://cafed@127.0.0.1:{port}/postgres"


@contextmanager
def redis(port=None):
    """Yields its URL."""
    port = port or free_port()
    with tempfile.TemporaryDirectory(prefix="cafed-redis-") as folder:
        log = Path(folder, "log")
        with process(["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""], log, cwd=folder):
            wait_for(lambda: "Ready to accept" in log.read_text(), what="Redis")
            yield f"redis://127.0.0.1:{port}/0"


@dataclass
class Site:
    """A running site. `env` lets a command work on its data."""

    address: str
    folder: Path
    env: dict
    processes: dict = field(default_factory=dict)

    @property
    def log(self):
        return self.folder / "log"

    def printed(self, pattern):
        return wait_for(lambda: re.search(pattern, self.log.read_text(), re.MULTILINE), what=pattern).group(1)

    def run(self, program, *arguments):
        """The output of one of the installed programs."""
        done = subprocess.run([program, *arguments], env=self.env, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def adapt(self, command):
        """A command of docker-compose.yml, for this site's port."""
        here = self.address.removeprefix("http://")
        return [re.sub(r"[\d.]+:8000", here, word).replace("$$", "$") for word in command]

    def wait_until_up(self):
        def up():
            assert all(each.poll() is None for each in self.processes.values()), self.log.read_text()
            return answers(f"{self.address}/healthz")

        wait_for(up, what="the site")


def _site(folder, **variables):
    ours = ("DATABASE_URL", "REDIS_URL", "DJANGO_", "CAFED_")
    env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    env |= {"CAFED_DATA_DIR": str(Path(folder, "data")), "PATH": f"{BIN}{os.pathsep}{env['PATH']}", **variables}
    return Site(f"http://127.0.0.1:{free_port()}", Path(folder), env)


@contextmanager
def embedded_setup(folder, command="serve", program="cafed"):
    site = _site(folder)
    start = [program, command, "--no-browser", "--port", site.address.rpartition(":")[2]]
    with process(start, site.log, env=site.env, cwd=folder) as site.processes["web"]:
        site.wait_until_up()
        yield site


@contextmanager
def full_setup(folder, database_url, redis_url):
    """The commands of docker-compose.yml, as plain processes."""
    site = _site(folder, DATABASE_URL=database_url, REDIS_URL=redis_url)
    site.env["CAFED_URL"] = site.address
    services = COMPOSE["services"]
    site.log.write_text(site.run(*services["setup"]["command"]))
    with ExitStack() as stack:
        for name in ("web", "worker-quick", "worker-slow", "beat"):
            started = process(site.adapt(services[name]["command"]), site.log, signal.SIGKILL, env=site.env, cwd=folder)
            site.processes[name] = stack.enter_context(started)
        site.wait_until_up()
        yield site


if __name__ == "__main__":
    with postgres() as database, redis() as broker:
        sys.exit(
            subprocess.run(sys.argv[1:], env=os.environ | {"DATABASE_URL": database, "REDIS_URL": broker}).returncode
        )
