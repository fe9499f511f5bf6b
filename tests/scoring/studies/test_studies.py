import csv
import io
import uuid

import pytest

from annotations.dispatch import next_turn
from annotations.models import Job, Judgment, Role, Unit
from scoring.studies import facts

RIGHT, HALF = [[600, 660]], [[630, 690]]


class Participant:
    def __init__(self, lab, study, name="participant"):
        self.lab, self.worker, self.path = lab, lab.member(name), f"studies/{study['id']}/"

    def post(self, action, **body):
        return self.lab.api(self.worker).post(self.lab.api_url(f"{self.path}{action}/"), body)

    def agree(self):
        return self.post("consent", answer="agreed").json()

    def do_phase(self, answer):
        """Goes on to the next phase and answers all of it. Returns its name and its assignments."""
        position = self.post("proceed").json()
        job = Job.objects.get(pk=position["job"])
        answer = {"q1_age": ["Old"]} if position["place"] == "survey" else answer
        return position["place"], list(iter(lambda: self.lab.work(job, self.worker, answer), None))

    def submit(self, assignment, **more):
        body = {"key": uuid.uuid4(), "answers": {"active": RIGHT}} | more
        return self.lab.api(self.worker).post(self.lab.api_url(f"assignments/{assignment.pk}/submit/"), body)

    def row(self):
        rows = self.lab.api().get(self.lab.api_url(self.path + "participants/")).json()["results"]
        return next(row for row in rows if row["worker"] == self.worker.pk)

    def start(self):
        return self.lab.client(self.worker).get(self.lab.url("start/")).url.removeprefix(self.lab.url())


def test_a_participant_goes_through_every_phase_and_the_researcher_sees_where_they_are(lab, set_up, units):
    study = set_up().json()
    person = Participant(lab, study)
    assert (person.row()["place"], person.post("proceed").status_code) == ("invited", 409)
    person.agree()
    phases = [person.do_phase(answer) for answer in (None, HALF)]
    assert (person.row()["place"], person.row()["change"]) == ("coaching", None)
    phases += [person.do_phase(RIGHT), person.do_phase(RIGHT)]

    assert [name for name, _ in phases] == ["survey", "first_round", "coaching", "second_round"]
    assert [{each.unit for each in given} for _, given in phases[1:]] == [{*units[:2]}, {*units[2:]}, {*units[:2]}]
    lab.run_tasks()
    expected = {"place": "finished", "first_f1": 0.5, "second_f1": 1, "change": 0.5, "practice_percent": 100}
    assert person.row().items() >= (expected | {"survey": {"q1_age": ["Old"]}}).items()
    [jobs] = facts.study_jobs(lab.project)
    assert [jobs.first_round, *jobs.coaching, jobs.second_round] == [given[0].job_id for _, given in phases[1:]]
    assert [(each.prompt, each.answer) for each in facts.survey_answers(lab.project)] == [("Age?", ("Old",))]


@pytest.mark.parametrize(
    ("without", "phases"),
    [
        ({"consent": "", "survey": ""}, ["first_round", "coaching", "second_round"]),
        ({"first_round": False}, ["survey", "coaching", "second_round"]),
        ({"lessons": False, "practice": []}, ["survey", "first_round", "second_round"]),
        ({"second_round": False}, ["survey", "first_round", "coaching"]),
        ({"first_round": False, "second_round": False, "lessons": False, "practice": []}, ["survey"]),
    ],
)
def test_any_phase_can_be_left_out(lab, set_up, without, phases):
    study = set_up(**without).json()
    person = Participant(lab, study)
    if study["consent"]:
        person.agree()
    assert [person.do_phase(RIGHT)[0] for _ in phases] == phases
    assert person.post("proceed").json()["place"] == "finished"
    for client, path in [(lab.client(), person.path), (lab.client(person.worker), person.path + "take-part/")]:
        assert client.get(lab.url(path)).status_code == 200


def test_lessons_without_practice_are_a_phase_too(lab, set_up):
    person = Participant(lab, set_up(survey="", first_round=False, practice=[]).json())
    assert person.agree()["place"] == "coaching"
    assert b"Small wiggles are noise" in lab.client(person.worker).get(lab.url(person.path + "take-part/")).content
    assert person.do_phase(RIGHT)[0] == "second_round"


def test_no_phase_opens_early_and_a_finished_round_cannot_be_improved_later(lab, set_up):
    study = set_up(survey="").json()
    person = Participant(lab, study)
    person.agree()
    api = lab.api(person.worker)
    assert api.post(lab.api_url(f"jobs/{study['second_round']}/next/")).status_code == 404
    assert api.post(lab.api_url(f"coachings/{study['coaching']}/proceed/")).status_code == 404
    assert b"wiggles" not in lab.client(person.worker).get(lab.url(person.path + "take-part/")).content

    _, given = person.do_phase(HALF)
    assert person.submit(given[0], correction=True).status_code == 200
    assert b"wiggles" in lab.client(person.worker).get(lab.url(person.path + "take-part/")).content
    assert person.submit(given[1], correction=True).status_code == 409


def test_start_labelling_leads_into_the_study_and_past_it_after_declining(lab, set_up):
    job, study = lab.job(lab.days(1, "Oven")), set_up().json()
    person = Participant(lab, study)
    assert person.start() == person.path + "take-part/"
    lab.api().patch(lab.api_url(person.path), {"asks_everyone": False})
    assert person.start() == f"jobs/{job.pk}/work/"
    person.post("consent", answer="declined")
    assert (person.start(), person.row()["place"]) == (f"jobs/{job.pk}/work/", "declined")
    person.agree()
    person.post("proceed")
    assert person.start() == f"jobs/{study['survey_job']}/work/"
    lab.api().patch(lab.api_url(person.path), {"state": "paused"})
    assert person.start() == f"jobs/{job.pk}/work/"
    assert next_turn(Job.objects.get(pk=study["survey_job"]), person.worker).assignment is None


def test_leaving_keeps_the_answers_and_coming_back_goes_on_from_there(lab, set_up):
    person = Participant(lab, set_up(survey="").json())
    person.agree()
    job = Job.objects.get(pk=person.post("proceed").json()["job"])
    lab.work(job, person.worker, RIGHT)
    person.post("consent", answer="declined")
    assert lab.work(job, person.worker, RIGHT) is None
    assert (person.agree()["done"], len(person.do_phase(RIGHT)[1])) == (1, 1)


def test_withdrawing_erases_a_participants_answers_and_scores_and_nobody_elses(lab, set_up):
    study = set_up().json()
    leaver, stayer = Participant(lab, study, "leaver"), Participant(lab, study, "stayer")
    for person in (leaver, stayer):
        person.agree()
        person.do_phase(None)
        last = person.do_phase(HALF)[1][-1]
        person.submit(last, correction=True)
        person.do_phase(RIGHT)
    held = next_turn(Job.objects.get(pk=leaver.post("proceed").json()["job"]), leaver.worker).assignment
    lab.run_tasks()
    assert leaver.row()["first_f1"] == 0.75

    assert leaver.post("consent", answer="withdrawn").json()["place"] == "withdrawn"
    assert leaver.submit(held).status_code == leaver.post("consent", answer="agreed").status_code == 409
    lab.run_tasks()
    assert (leaver.row()["first_f1"], leaver.row()["survey"], stayer.row()["first_f1"]) == (None, {}, 0.75)
    assert {each.worker for each in Judgment.objects.all()} == {stayer.worker}
    assert lab.api().post(lab.api_url(stayer.path + "withdraw/"), {"worker": stayer.worker.pk}).status_code == 200
    assert not Judgment.objects.exists()


def test_each_consent_keeps_the_text_that_was_agreed_to(lab, set_up):
    person = Participant(lab, set_up(consent="Old <script>terms</script>").json())
    person.agree()
    lab.api().patch(lab.api_url(person.path), {"consent": "New terms"})
    page = lab.client(person.worker).get(lab.url(person.path + "take-part/")).text
    assert "Old &lt;script&gt;terms" in page
    assert "New terms" not in page


def test_the_survey_can_be_edited_until_someone_has_answered(lab, set_up):
    study = set_up(survey="Old question?").json()
    person, url = Participant(lab, study), lab.api_url(f"studies/{study['id']}/")
    assert lab.api().patch(url, {"survey": "Age?\n- Young\n- Old"}).json()["survey"] == "Age?\n- Young\n- Old\n"
    person.agree()
    person.do_phase(None)
    assert lab.api().patch(url, {"survey": "Another?"}).status_code == lab.api().delete(url).status_code == 409
    assert lab.api().patch(url, {"name": "Renamed"}).json()["survey"].startswith("Age?")


def test_survey_answers_reach_researchers_only_and_stay_text_in_a_spreadsheet(lab, set_up):
    study = set_up(survey="Job?").json()
    person = Participant(lab, study)
    person.agree()
    job = Job.objects.get(pk=person.post("proceed").json()["job"])
    unit = lab.work(job, person.worker, {"q1_job": ["=secret()"]}).unit_id
    lab.run_tasks()

    [row] = csv.DictReader(io.StringIO(lab.client().get(lab.url(person.path + "participants.csv")).text))
    assert row["q1_job"] == "'=secret()"
    expert = lab.member("expert", Role.EXPERT)
    pages = [person.path, person.path + "participants.csv", f"units/{unit}/", f"jobs/{job.pk}/review/{unit}/"]
    routes = [person.path + "participants/", "judgments/", f"jobs/{job.pk}/reviewed-units/{unit}/"]
    replies = [lab.client(expert).get(lab.url(path)) for path in pages]
    replies += [lab.api(expert).get(lab.api_url(path)) for path in routes]
    assert {reply.status_code for reply in replies} == {403, 404}
    assert not job.runs.exists()


def test_a_survey_stays_out_of_the_ordinary_lists_and_exports(lab, set_up):
    study = set_up().json()
    person = Participant(lab, study)
    person.agree()
    person.do_phase(None)
    lab.run_tasks()
    for path in ("", "units/", "jobs/new/", "exports/", "analytics/jobs/"):
        assert "Pilot: survey" not in lab.client().get(lab.url(path)).text, path
    for path in ("jobs/", "units/"):
        assert "Pilot: survey" not in lab.api().get(lab.api_url(path)).text, path
    asked = lab.api().post(lab.api_url("exports/"), {"job": study["survey_job"]})
    assert "job" in asked.json()["fields"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"units": []}, "Choose the benchmarks"),
        ({"practice": [], "pass_percent": 50}, "needs practice units"),
        ({"survey": "- Yes"}, "Put its question above it"),
        ({"survey": "", "first_round": False, "second_round": False, "lessons": False, "practice": []}, "needs a"),
    ],
)
def test_a_study_that_cannot_work_is_refused_whole(lab, set_up, change, cause):
    assert cause in set_up(**change).json()["detail"]
    assert (Job.objects.count(), Unit.objects.count(), lab.project.benchmarks.filter(practice=True).count()) == (
        0,
        4,
        0,
    )


def test_a_rounds_quota_cannot_be_changed(lab, set_up):
    url = lab.api_url(f"jobs/{set_up().json()['first_round']}/")
    assert lab.api().patch(url, {"judgments_per_unit": 3}).status_code == 400
    assert lab.api().patch(url, {"judgments_per_unit": None, "lease_minutes": 5}).status_code == 200


def test_a_study_that_nobody_has_answered_can_be_deleted_without_a_trace(lab, set_up, units):
    person = Participant(lab, set_up().json())
    person.agree()
    person.post("proceed")
    person.start()
    lab.run_tasks()
    assert lab.api().delete(lab.api_url(person.path)).status_code == 204
    left = [lab.project.jobs, lab.project.batches, lab.project.coachings, lab.project.templates, lab.project.units]
    assert [each.count() for each in left] == [0, 0, 0, 1, 4]
    assert not lab.benchmark(units[2:], practice=False)[0].practice
