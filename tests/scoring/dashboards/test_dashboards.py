import datetime as dt

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotations import standing
from annotations.models import Judgment, Role
from scoring.models import Study
from scoring.models.runs import _read
from scoring.runs.pace import refresh_pace
from tests.crew import Crew
from tests.lab import Lab

PAGES = ["", "workers/", "attention/", "decisions/", "policy/", "policy/?preview=1&trust_at=0.5", "benchmarks/"]
ROUTES = ["overview", "workers", "attention", "promotable", "benchmarks", "candidates"]


def board(lab, route):
    reply = lab.api().get(lab.api_url(f"dashboard/{route}/"))
    assert reply.status_code == 200
    return reply.json().get("results", reply.json())


def everything(lab, worker):
    routes = [*ROUTES, f"workers/{worker.pk}"]
    return [lab.url(path) for path in [*PAGES, f"workers/{worker.pk}/"]] + [
        lab.api_url(f"dashboard/{route}/") for route in routes
    ]


def test_an_empty_project_has_dashboards_before_and_after_its_first_run(lab):
    lab.job(lab.days(1))
    for _ in range(2):
        assert {lab.client().get(url).status_code for url in everything(lab, lab.admin)} == {200}
        lab.run_tasks()
    assert board(lab, "overview")["total"]["expected_finish"] is None


def test_only_the_projects_researchers_see_them(lab):
    expert, other = lab.member("expert", Role.EXPERT), Lab("Other")
    assert {lab.client(expert).get(url).status_code for url in everything(lab, expert)[1:]} == {403}
    assert {other.client().get(url).status_code for url in everything(lab, expert)} == {404}
    assert other.client().get(other.url(f"workers/{expert.pk}/")).status_code == 404
    assert other.api().get(other.api_url(f"dashboard/workers/{expert.pk}/")).status_code == 404


@pytest.mark.parametrize(
    ("kind", "shown"),
    [("curve", "Answer: 100-160. Gold: 600-660."), ("choice", "Gold: cat"), ("boxes", "Gold: 1 box")],
)
def test_every_kind_has_its_pages_and_names_stay_text(lab, kind, shown):
    crew = Crew(lab, kind, benchmarks=3)
    crew.worker("expert", "+++", role=Role.EXPERT, run=False)
    worker = crew.worker("<b>ann", "+-+")
    standing.decide([worker], lab.admin, standing="paused", reason="<b>why")
    lab.run_tasks()
    client, odd = lab.client(), "?sort=-name&q=%00&page=9&with=x&series=x"
    # The curve's pages get odd parameters too.
    for url in everything(lab, worker) if kind == "curve" else [lab.url(), lab.url("benchmarks/")]:
        is_page = "/api/" not in url
        reply = client.get(url + odd * (is_page and "?" not in url))
        assert reply.status_code == 200, url
        assert not is_page or "<b>" not in reply.content.decode()
    assert shown in lab.client().get(lab.url(f"workers/{worker.pk}/")).content.decode()
    figure = lab.client().get(lab.url(f"units/{crew.units[1].pk}/")).context["figures"][0]
    if kind == "curve":
        strip = figure["stack"]["strips"][-1]
        assert (strip["label"], [strip["values"][minute] for minute in (0, 100, 600)]) == ("WAVE weight", [0, 1, 1])
    elif kind == "choice":
        assert "cat" in [row["option"] for row in figure["hardest"]]


def test_pace_and_expected_finish(lab):
    lab.project.timezone = "Asia/Kolkata"
    lab.project.save()
    units = lab.days(15)
    job, people = lab.job(units, judgments_per_unit=2), [lab.member("ann"), lab.member("bob")]
    given = [
        lab.answer(job, worker, unit, [[600, 660 - 30 * n]]) for unit in units[:4] for n, worker in enumerate(people)
    ]
    now = timezone.now()
    # One long ago, and seven in the last week: 22 are left, at one a day.
    late_evening = (now - dt.timedelta(days=10)).replace(hour=18, minute=35)
    for judgment, time in zip(given, [late_evening, *[now - dt.timedelta(days=2)] * 7], strict=True):
        Judgment.objects.filter(pk=judgment.pk).update(created=time)
    lab.run_tasks()
    overview = board(lab, "overview")
    finish = timezone.localdate(now + dt.timedelta(days=22), dt.timezone(dt.timedelta(hours=5.5)))
    assert overview["total"] == {
        "units": 15,
        "finished": 4,
        "wanted": 30,
        "received": 8,
        "answers": 8,
        "per_day": 1,
        "expected_finish": str(finish),
        "agreement": 0.5,
    }
    assert overview["days"][0] == {
        "date": str(late_evening.date() + dt.timedelta(days=1)),
        "ordinary": 1,
        "benchmarks": 0,
    }
    assert [day["ordinary"] for day in overview["days"][1:3]] == [0, 0]


def test_jobs_that_follow_each_other_do_not_add_up_to_a_higher_pace(lab):
    worker = lab.member("ann")
    for unit, days in zip(lab.days(2), (4, 0), strict=True):
        judgment = lab.answer(lab.job([unit]), worker, unit, [])
        Judgment.objects.filter(pk=judgment.pk).update(created=timezone.now() - dt.timedelta(days=days))
    refresh_pace(lab.project)
    overview = board(lab, "overview")
    paces = [each["per_day"] for each in (overview["total"], *overview["jobs"])]
    assert paces == pytest.approx([0.5, 0.25, 1], rel=0.01)


def test_the_online_score_per_difficulty_and_remembering_factor(lab):
    crew = Crew(lab, benchmarks=3)
    lab.benchmark(crew.units[::2], difficulty="easy")
    lab.benchmark(crew.units[1:2], difficulty="difficult")
    other, worker = crew.worker("other", "--", run=False), crew.settled(crew.worker("ann", "+--"))
    lines = {(each["series"], each["remember"]): each for each in board(lab, f"workers/{worker.pk}")["online"]}
    assert lines["overall", 0]["score"] == [1, 0, 0]
    assert lines["overall", 0.5]["score"] == pytest.approx([1, 0.5, 0.5 * 0.5 / 0.7])
    assert lines["overall", 1]["score"] == pytest.approx([1, 1 / 1.5, 1 / 1.5 / 1.2])
    assert lines["unweighted", 1]["score"] == pytest.approx([1, 1 / 1.3, 1 / 1.3**2])
    assert (lines["easy", 1]["step"], lines["easy", 1]["score"]) == ([1, 3], pytest.approx([1, 1 / 1.2]))
    assert ("medium", 1) not in lines

    page = lab.client().get(lab.url(f"workers/{worker.pk}/?with={other.pk}&series=easy")).context
    chart = page["beside_others"][2]
    assert [(each.name, list(each.y)) for each in chart.series] == [("ann", [1, 0.8333]), ("other", [0])]
    assert [rule.value for rule in chart.rules] == [0.85, 0.3, 0.25]


def test_habits_are_compared_on_the_units_that_experts_answered_too(lab):
    units = lab.days(3)
    job, worker, expert = lab.job(units), lab.member("ann"), lab.member("expert", Role.EXPERT)
    for unit, seconds in zip(units, (10, 20, 900), strict=True):
        lab.answer(job, worker, unit, [], seconds=seconds, week_moves=0, panel_moves=0)
    for unit in units[:2]:
        lab.answer(job, expert, unit, [], seconds=60, week_moves=8, panel_moves=0)
    habits = board(lab, f"workers/{worker.pk}")["habits"]
    measures = {each["measure"]: (each["worker"], each["experts"], each["ratio"]) for each in habits["measures"]}
    assert (habits["shared_units"], measures) == (2, {"seconds": (15, 60, 0.25), "week_moves": (0, 8, 0)})


def test_before_and_after_coaching_and_survey_answers(lab):
    crew, worker = Crew(lab, benchmarks=3), lab.member("ann")
    second = lab.job(crew.units, judgments_per_unit=None)
    asked = lab.ask({"name": "home", "prompt": "Where do you live?", "kind": "choice", "options": ["Flat", "House"]})
    form = lab.texts(1)
    survey = lab.job(form, asked, purpose="survey")
    rounds = {"first_round": crew.job, "second_round": second}
    Study.objects.create(project=lab.project, name="Pilot", survey=survey, activity=lab.activity, **rounds)
    lab.answer(survey, worker, form[0], {"home": ["Flat"]})
    crew.answers(worker, "+--", run=False)
    for unit in crew.units[:2]:
        lab.answer(second, worker, unit, crew.right)
    lab.run_tasks()
    shown = board(lab, f"workers/{worker.pk}")
    (study,) = shown["coaching"]
    assert (study["benchmarks"], study["before"]["f1"], study["after"]["f1"]) == (2, 0.5, 1)
    assert [(each["prompt"], each["answer"]) for each in shown["survey"]] == [("Where do you live?", ["Flat"])]
    page = lab.client().get(lab.url(f"workers/{worker.pk}/")).content.decode()
    assert "Before and after coaching: Pilot" in page
    assert "Where do you live?" in page


def test_benchmarks_on_which_experts_differ_or_nearly_everyone_fails(lab):
    crew = Crew(lab, benchmarks=3, pinned=False)
    for number, answers in enumerate(["+++", "+++", "+-+"]):
        crew.worker(f"expert {number}", answers, role=Role.EXPERT, run=False)
    for number in range(5):
        crew.worker(f"annotator {number}", "++-", run=False)
    lab.run_tasks()
    rows = board(lab, "benchmarks")
    assert [(row["problem"], row["failed"]) for row in rows] == [
        ("", 0),
        ("Experts differ", 0),
        ("Nearly everyone fails", 1),
    ]
    lab.benchmark(crew.units[1:2], crew.right)
    lab.run_tasks()
    assert [row["problem"] for row in board(lab, "benchmarks")] == ["", "Nearly everyone fails", ""]


@pytest.mark.parametrize("tested", [True, False])
def test_the_units_that_part_good_workers_from_weak_ones_are_offered(lab, tested):
    crew = Crew(lab, benchmarks=1)
    easy, telling = units = lab.days(2, name="Fridge")
    job = lab.job(units)
    for name, sign, answer in [("a", "+", crew.right), ("b", "+", crew.right), ("c", "-", crew.wrong)]:
        worker = crew.worker(name, sign * tested, run=False)
        lab.answer(job, worker, easy, crew.right)
        lab.answer(job, worker, telling, answer)
    lab.run_tasks()
    assert [row["unit_id"] for row in board(lab, "candidates")] == [telling.pk]
    lab.benchmark([telling])
    assert board(lab, "candidates") == []


def test_the_researcher_is_told_when_benchmarks_run_short(lab):
    crew = Crew(lab, benchmarks=10)
    worker = crew.settled(crew.worker("ann", "+" * 7))
    assert board(lab, "overview")["shortages"] == []
    crew.settled(crew.answers(worker, "+"))
    assert "1 annotator has met nearly all 10" in lab.client().get(lab.url()).content.decode()
    lab.benchmark(crew.units[:1], practice=True)
    assert (
        "It takes 10 with gold to trust anyone, and there are 9."
        in lab.client().get(lab.url("benchmarks/")).content.decode()
    )


def test_the_queue_holds_the_paused_and_flagged_until_a_person_decides(lab):
    crew = Crew(lab, benchmarks=10)
    weak, best = crew.worker("weak", *[[[600, 622]]] * 5, run=False), crew.worker("best", "+" * 10, run=False)
    spammer = crew.settled(crew.worker("spammer", "-----"))
    assert [(row["name"], row["standing"]) for row in board(lab, "attention")] == [
        ("spammer", "paused"),
        ("weak", "active"),
    ]
    assert lab.api().post(lab.api_url("decisions/dismiss/"), {"workers": [weak.pk, spammer.pk]}).status_code == 201
    assert (crew.settled(spammer).standing, board(lab, "attention")) == ("paused", [])

    table = {"columns": ["likeness", "worker_id"], "data": [[0.75, best.pk]]}
    made = {"template": lab.template, "seed": 1, "parameters": {}, "activity": lab.activity}
    lab.project.experiments.create(kind="classifier", tables={"likeness": table}, **made)
    lab.project.experiments.create(kind="classifier", too_little=True, **made)
    assert [(row["name"], row["likeness"], row["trend"]) for row in board(lab, "promotable")] == [
        ("best", 0.75, [1] * 10)
    ]


def test_someone_who_disagrees_with_everyone_is_flagged_and_never_paused(lab):
    units = lab.texts(12)
    options = ["a", "b", "c", "d"]
    job = lab.job(
        units,
        lab.ask({"name": "active", "prompt": "Which?", "kind": "choice", "options": options}),
        judgments_per_unit=4,
    )
    people = [lab.member(name) for name in ("ann", "bob", "cat", "odd")]
    for place, unit in enumerate(units):
        for worker in people:
            lab.answer(job, worker, unit, ["d" if worker.name == "odd" else options[place % 3]])
    lab.run_tasks()
    (row,) = board(lab, "attention")
    assert (row["name"], row["standing"], row["disagreement"]) == ("odd", "active", 1)
    assert row["flag"].startswith("Stands apart from the crowd on 12 answers")
    lab.api().post(lab.api_url("decisions/dismiss/"), {"workers": [row["id"]]})
    lab.run_tasks()
    assert board(lab, "attention") == []


def test_the_number_of_queries_does_not_grow_with_the_project(lab):
    crew, client, counts = Crew(lab, benchmarks=10), lab.client(), []
    for size in (1, 2):
        for number in range(size):
            units = lab.days(2, name=f"Channel {size} {number}")
            job = lab.job(units)
            lab.benchmark(units[:1], crew.right)
            for name, answers, role in [
                ("expert", "++", Role.EXPERT),
                ("bad", "-----", Role.ANNOTATOR),
                ("good", "+" * 10, Role.ANNOTATOR),
            ]:
                worker = crew.worker(f"{name} {size} {number}", answers, role=role, run=False)
                lab.answer(job, worker, units[1], crew.wrong if name == "bad" else crew.right, seconds=5)
        lab.run_tasks()
        counts.append({})
        for place, url in enumerate(everything(lab, worker)):
            _read.cache_clear()
            with CaptureQueriesContext(connection) as queries:
                assert client.get(url).status_code == 200
            counts[-1][place] = len(queries)
    assert counts[0] == counts[1]
    assert max(counts[0].values()) <= 30
