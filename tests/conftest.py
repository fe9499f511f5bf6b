import os
import shutil
import threading
from datetime import timedelta
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from cafed.cli import main
from tests import browsing

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    if not os.environ.get("CAFED_REAL_DATA"):
        pytest.skip("CAFED_REAL_DATA does not name a folder of real data")
    return Path(os.environ["CAFED_REAL_DATA"]).resolve()


@pytest.fixture
def cafed():
    """Runs the command in this process."""
    return lambda *args: CliRunner().invoke(main, [str(arg) for arg in args], catch_exceptions=False)


@pytest.fixture
def lab(db):
    from tests.lab import Lab

    return Lab()


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    if not browsing.find_chromium():
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield browsing.launch(playwright)


@pytest.fixture
def new_page(browser):
    """`new_page(address, **context options)` opens a page that fails the test on script errors or outside requests."""
    contexts, problems = [], []

    def open_page(address, **options):
        contexts.append(
            browser.new_context(**{"base_url": address, "viewport": {"width": 1440, "height": 900}} | options)
        )
        contexts[-1].set_default_timeout(30_000)
        page = contexts[-1].new_page()
        browsing.watch(page, address, problems)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture
def visit(request, live_server, transactional_db, new_page, lab):
    """`visit(worker, path, **context options)` opens a page of the live server, signed in as that worker."""

    def open_page(worker, path, **options):
        page = new_page(live_server.url, **options)
        session = lab.client(worker).cookies["sessionid"].value
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
        if "background_tasks" not in request.fixturenames:
            # The test runs the tasks itself, and a page that reloaded for their results would race its next click.
            page.add_init_script("if (location.host) sessionStorage.setItem('reloaded', 'yes')")
        page.goto(path)
        return page

    return open_page


@pytest.fixture
def background_tasks(transactional_db):
    """Runs tasks as they come, beside the live server, but for those that are put off for long."""
    from django.db import connection
    from django.utils import timezone

    from annotations import runner
    from annotations.models import Task

    stop = threading.Event()

    def run():
        while not stop.wait(0.05):
            runner.finish(Task.objects.filter(due__lte=timezone.now() + timedelta(seconds=20)))
        connection.close()

    thread = threading.Thread(target=run)
    thread.start()
    yield
    stop.set()
    thread.join()


@pytest.fixture
def postgres():
    """An empty database on a server of the test's own."""
    from tests import services

    if not services.find_postgres():
        pytest.skip("PostgreSQL's initdb was not found")
    with services.postgres() as server:
        yield server


@pytest.fixture
def redis():
    from tests import services

    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not on PATH")
    with services.redis() as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    return postgres.url


@pytest.fixture
def redis_url(redis):
    return redis.url


@pytest.fixture
def s3():
    from tests import services

    if not services.has_s3():
        pytest.skip("rclone 1.65 or newer, which serves S3, is not on PATH")
    with services.s3() as variables:
        yield variables


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """With CAFED_NO_SKIPS, a skip fails, unless it is for real data that this machine does not have."""
    report = yield
    if report.skipped and os.environ.get("CAFED_NO_SKIPS") and "CAFED_REAL_DATA" not in str(report.longrepr):
        report.outcome = "failed"
    return report
