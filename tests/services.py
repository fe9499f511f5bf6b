"""Real servers on free loopback ports: PostgreSQL, Redis, and the product as its users start it.

`python -m tests.services COMMAND...` runs a command with DATABASE_URL and REDIS_URL naming fresh servers.
"""

import math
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


class Server:
    """A process in a session of its own, which ends with the block. Within it, it can be stopped and started again."""

    url = None

    def __init__(self, command, log, ending=signal.SIGTERM, ready=lambda: True, **options):
        self.command, self.log, self.ending, self.ready, self.options = command, Path(log), ending, ready, options

    def start(self):
        with self.log.open("ab") as out:
            command = list(map(str, self.command))
            self.process = subprocess.Popen(command, stdout=out, stderr=out, start_new_session=True, **self.options)
        try:
            wait_for(lambda: self.has_ended() or self.ready(), 600, self.command[0])
            assert not self.has_ended(), self.log.read_text()[-3000:]
        except BaseException:
            self.stop()
            raise
        return self

    def has_ended(self):
        return self.process.poll() is not None

    def stop(self, ending=None):
        self.process.send_signal(ending or self.ending)
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(10)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    __enter__ = start

    def __exit__(self, *error):
        self.stop()


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def find_postgres():
    """The folder with the server's programs. Debian keeps it off PATH."""
    found = [*filter(None, [shutil.which("initdb")]), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))]
    return Path(found[0]).resolve().parent if found else None


@contextmanager
def postgres():
    """A server whose `url` is that of an empty database."""
    programs, port = find_postgres(), free_port()
    with tempfile.TemporaryDirectory(prefix="cafed-postgres-") as folder:
        options = {"cwd": folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(folder, "nobody")
            options["user"] = "nobody"
        settings = ["-D", "data", "-U", "cafed", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run([programs / "initdb", *settings], check=True, stdout=subprocess.DEVNULL, **options)
        start = [programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", folder]
        start += COMPOSE["services"]["postgres"]["command"][1:]
        ask = [programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(port), "-U", "cafed", "-d", "postgres"]
        log = Path(folder, "log")
        with Server(start, log, signal.SIGINT, lambda: not subprocess.run(ask).returncode, **options) as server:
            server.url = f"postgres://cafed@127.0.0.1:{port}/postgres"
            yield server


@contextmanager
def redis():
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="cafed-redis-") as folder:
        start = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""]
        with Server(start, Path(folder, "log"), ready=lambda: listens(port), cwd=folder) as server:
            server.url = f"redis://127.0.0.1:{port}/0"
            yield server


def has_s3():
    """Rclone serves S3 from version 1.65 on."""
    return shutil.which("rclone") and " s3 " in subprocess.getoutput("rclone serve --help")


@contextmanager
def s3():
    """Yields the variables that name an empty bucket."""
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="cafed-s3-") as folder:
        Path(folder, "buckets/media").mkdir(parents=True)
        start = ["rclone", "serve", "s3", "buckets", "--addr", f"127.0.0.1:{port}", "--auth-key", "tester,secret"]
        with Server(start, Path(folder, "log"), ready=lambda: listens(port), cwd=folder):
            keys = {"AWS_ACCESS_KEY_ID": "tester", "AWS_SECRET_ACCESS_KEY": "secret", "AWS_DEFAULT_REGION": "us-east-1"}
            yield keys | {"CAFED_S3_BUCKET": "media", "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}"}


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

    def server(self, command, address=None, ending=signal.SIGKILL):
        """With an address, starting it waits until the site answers there."""
        ready = (lambda: answers(f"{address}/healthz")) if address else (lambda: True)
        return Server(command, self.log, ending, ready, env=self.env, cwd=self.folder)

    def service(self, name):
        """One of docker-compose.yml's. Linux shares the processor among sessions as it does among containers."""
        service = COMPOSE["services"][name]
        command = self.adapt(service["command"])
        if "cpu_shares" in service and Path("/proc/self/autogroup").exists():
            niceness = round(math.log(1024 / service["cpu_shares"], 1.25))
            command = ["sh", "-c", f'echo {niceness} > /proc/self/autogroup; exec "$@"', "sh", *command]
        return self.server(command, self.address if name == "web" else None)


def new_site(folder, **variables):
    """One that has not been started."""
    Path(folder).mkdir(exist_ok=True)
    ours = ("DATABASE_URL", "REDIS_URL", "DJANGO_", "CAFED_", "AWS_")
    env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    env |= {"CAFED_DATA_DIR": str(Path(folder, "data")), "PATH": f"{BIN}{os.pathsep}{env['PATH']}", **variables}
    return Site(f"http://127.0.0.1:{free_port()}", Path(folder), env)


@contextmanager
def embedded_setup(folder, command="serve", program="cafed", **variables):
    site = new_site(folder, **variables)
    start = [program, command, "--no-browser", "--port", site.address.rpartition(":")[2]]
    with site.server(start, site.address, signal.SIGTERM) as site.processes["web"]:
        yield site


@contextmanager
def full_setup(folder, database_url, redis_url, **variables):
    """The commands of docker-compose.yml, as plain processes."""
    site = new_site(folder, DATABASE_URL=database_url, REDIS_URL=redis_url, **variables)
    site.env["CAFED_URL"] = site.address
    site.log.write_text(site.run(*COMPOSE["services"]["setup"]["command"]))
    with ExitStack() as stack:
        for name in ("worker-quick", "worker-slow", "beat", "web"):
            site.processes[name] = stack.enter_context(site.service(name))
        yield site


if __name__ == "__main__":
    with postgres() as database, redis() as broker:
        urls = {"DATABASE_URL": database.url, "REDIS_URL": broker.url}
        sys.exit(subprocess.run(sys.argv[1:], env=os.environ | urls).returncode)
