"""Celery carries a call to drain a lane of the task table. The table alone says what is to be done, so a message
that is lost or delivered twice does no harm: beat sends another every two seconds."""

import logging
import os
import time

from celery import Celery
from django.conf import settings
from kombu.exceptions import OperationalError

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cafed.settings")

SWEEP_SECONDS = 2
QUIET_SECONDS = 10

app = Celery("cafed", broker=settings.REDIS_URL)
app.conf.update(
    task_ignore_result=True,
    task_publish_retry=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_prefetch_multiplier=1,
    worker_hijack_root_logger=False,
    beat_schedule_filename=str(settings.DATA_DIR / "beat-schedule"),
    beat_schedule={
        lane: {
            "task": "cafed.drain",
            "schedule": SWEEP_SECONDS,
            "args": [lane, True],
            "options": {"queue": lane, "expires": 5 * SWEEP_SECONDS},
        }
        for lane in ("quick", "slow")
    },
)

# Requests publish through an app of their own, which gives up at once where a worker would keep trying.
_sender = Celery("cafed-sender", broker=settings.REDIS_URL, set_as_current=False, fixups=[])
_sender.conf.update(
    task_publish_retry=False,
    broker_transport_options={"max_retries": 0, "socket_timeout": 0.5, "socket_connect_timeout": 0.5},
)
_quiet_until = 0.0


@app.task(name="cafed.drain")
def drain(lane: str, sweep: bool = False) -> None:
    from annotations import runner

    if lane == "slow":
        runner.give_way()
    if sweep:
        runner.sweep()
    runner.drain(lane)


def wake(lane: str) -> None:
    """Have a worker look now. If Redis is down, the request goes on and the task waits for the sweep."""
    global _quiet_until
    if time.monotonic() < _quiet_until:
        return
    try:
        _sender.send_task("cafed.drain", [str(lane)], queue=str(lane), ignore_result=True, expires=SWEEP_SECONDS)
    except OperationalError as error:
        _quiet_until = time.monotonic() + QUIET_SECONDS
        logging.getLogger(__name__).warning("Redis cannot be reached, so tasks wait: %s", error)
