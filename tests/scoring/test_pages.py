import pytest

from annotations.models import Role

PAGES = [
    "",
    "data/",
    "units/",
    "benchmarks/",
    "workers/",
    "invitations/",
    "jobs/new/",
    "settings/",
    "tasks/",
    "my-work/",
]


@pytest.fixture
def busy(lab):
    """Two workers and an expert have answered a benchmark and one other unit."""
    units = lab.days(3)
    job = lab.job(units)
    lab.benchmark(units[:1], difficulty="easy")
    lab.answer(job, lab.member("expert", Role.EXPERT), units[0], [[600, 660]])
    for name, ranges in {"careful": [[600, 660]], "sloppy": [[630, 700]]}.items():
        worker = lab.member(name)
        lab.answer(job, worker, units[0], ranges)
        lab.answer(job, worker, units[1], ranges)
    lab.run_tasks()
    return job, units


@pytest.mark.parametrize("path", PAGES)
def test_pages_of_an_empty_project_open(lab, path):
    assert lab.client().get(lab.url(path)).status_code == 200


def test_pages_of_a_busy_project_open_sorted_and_filtered(lab, busy):
    job, units = busy
    more = [f"jobs/{job.pk}/", f"jobs/{job.pk}/work/", f"workers/{lab.admin.pk}/", f"channels/{units[0].channel_id}/"]
    for path in PAGES + more + [f"units/{unit.pk}/" for unit in units]:
        for query in ("", "?sort=-name&q=e&page=9", "?sort=unit&job=x&q=%00"):
            refused = path in ("units/", "jobs/new/") and "job=x" in query
            assert lab.client().get(lab.url(path + query)).status_code == (400 if refused else 200), path


def test_the_workers_table_sorts_by_trust_and_leaves_undefined_scores_empty(lab, busy):
    rows = [row.record for row in lab.client().get(lab.url("workers/")).context["table"].paginated_rows]
    assert [(row["name"], row["f1"]) for row in rows][2:] == [("sloppy", pytest.approx(60 / 130)), ("lab-admin", None)]


def test_a_unit_shows_gold_consensus_and_every_answer(lab, busy):
    stack = lab.client().get(lab.url(f"units/{busy[1][0].pk}/")).context["figures"][0]["stack"]
    assert [(row["label"], row["ranges"]) for row in stack["rows"]] == [
        ("Gold", [[600, 660]]),
        ("Consensus", [[600, 660]]),
        ("Majority", [[600, 660]]),
        ("expert", [[600, 660]]),
        ("careful", [[600, 660]]),
        ("sloppy", [[630, 700]]),
    ]
    assert [stack["strips"][0]["values"][minute] for minute in (599, 600, 630, 660)] == [0, 0.667, 1, 0.333]
