import pytest

from tests.browser.workbench.annotator import Annotator, busy_day


@pytest.fixture
def worker(lab, transactional_db):
    return lab.member("worker")


@pytest.fixture
def bench(lab, worker, visit):
    """`bench(job, **context options)` opens a job's workbench; by default, a job of nine busy days."""

    def open_bench(job=None, length=1440, **options):
        job = job or lab.job(lab.days(9, watts=busy_day()))
        annotator = Annotator(visit(worker, lab.url(f"jobs/{job.pk}/work/"), **options), length)
        annotator.job = job
        annotator.button("Got it").click()
        annotator.settle()
        return annotator

    return open_bench
