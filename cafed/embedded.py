"""The embedded setup: waitress, and beside it processes that drain the task table."""

import logging
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
import webbrowser
from collections.abc import Callable

import click

from annotations.errors import Refusal
from cafed.site import start_django

POLL_SECONDS, SWEEP_SECONDS = 0.1, 3
THREADS = {"quick": 1, "slow": 2}
"""Each lane has a process. With two slow threads, a long import does not hold up the scores."""

port_option = click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
browser_option = click.option("--no-browser", is_flag=True, help="Do not open a browser.")


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port), backlog=1024)
    except OSError as error:
        raise Refusal(
            f"Port {port} cannot be used ({os.strerror(error.errno or 0)}). Choose another with --port."
        ) from error


def serve(listener: socket.socket, announce: Callable[[str], str], open_browser: bool) -> None:
    """Serve until interrupted. `announce` is given the site's address, and returns the page to open."""
    import waitress
    from django.conf import settings

    from cafed import spooling
    from cafed.wsgi import application

    for lane in THREADS:
        threading.Thread(target=_keep_runner, args=[lane], daemon=True).start()
    address = settings.SITE_URL or f"http://127.0.0.1:{listener.getsockname()[1]}"
    click.echo(f"CAFED is serving at {address}/ with its data in {settings.DATA_DIR}. Press Ctrl+C to stop.")
    page = announce(address)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[page], daemon=True).start()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    tempfile.tempdir = str(settings.FILE_UPLOAD_TEMP_DIR)  # The system's folder may be small, or in memory.
    server = waitress.create_server(
        application,
        sockets=[listener],
        threads=8,
        connection_limit=1000,
        asyncore_use_poll=True,
        max_request_body_size=settings.MAX_UPLOAD_BYTES,
        clear_untrusted_proxy_headers=False,
    )
    server.channel_class = spooling.Channel
    server.run()


def _keep_runner(lane: str) -> None:
    """Tasks run in processes of their own, so that their arithmetic holds up neither requests nor the policy."""
    while True:
        with subprocess.Popen([sys.executable, "-P", "-m", __name__, lane], stdin=subprocess.PIPE) as runner:
            runner.wait()
        time.sleep(1)


def _run_lane(lane: str) -> None:
    from django.db import DatabaseError, connection

    from annotations import runner

    while True:
        try:
            runner.sweep()
            next_sweep = time.monotonic() + SWEEP_SECONDS
            while time.monotonic() < next_sweep:
                runner.drain(lane)
                time.sleep(POLL_SECONDS)
        except DatabaseError as error:
            logging.getLogger(__name__).warning("Tasks wait for the database: %s", error)
            connection.close()
            time.sleep(1)


def _run_tasks(lane: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    start_django()
    from django.conf import settings
    from django.utils.module_loading import import_string

    from annotations import runner

    if lane == "slow":
        runner.give_way()
    import_string(settings.RUN_TASK if lane == "slow" else settings.WORKER_TASK)  # So that no task waits for imports.
    for _ in range(THREADS[lane]):
        threading.Thread(target=_run_lane, args=[lane], daemon=True).start()
    sys.stdin.read()  # Ends when the server does, however it ends.
    os._exit(0)


if __name__ == "__main__":
    _run_tasks(sys.argv[1])
