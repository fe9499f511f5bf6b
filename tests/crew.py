"""A project in which workers answer benchmarks well or badly, for any kind of question."""

from annotations import runner
from annotations.models import Lane, Project, Role, Task
from scoring.policy.acting import review_workers
from scoring.runs.digest import refresh_digest
from scoring.runs.scores import refresh_scores
from scoring.runs.steering import steer_benchmarks

QUESTIONS = {
    "curve": (None, [[600, 660]], [[100, 160]]),
    "choice": ({"kind": "choice", "options": ["cat", "dog", "bird"]}, ["cat"], ["dog"]),
    "spans": ({"kind": "spans"}, [[0, 4]], [[6, 9]]),
    "boxes": ({"kind": "boxes"}, [{"box": [0.1, 0.1, 0.3, 0.3]}], [{"box": [0.6, 0.6, 0.9, 0.9]}]),
    "tags": ({"kind": "tags"}, ["cat"], ["dog"]),
}


class Crew:
    """Gold is `right` on every benchmark. Each worker takes the benchmarks in order."""

    def __init__(self, lab, kind="curve", benchmarks=30, pinned=True):
        question, self.right, self.wrong = QUESTIONS[kind]
        self.lab, self.met = lab, {}
        self.template = lab.ask({"name": "active", "prompt": "Which?", **question}) if question else lab.template
        self.units = lab.texts(benchmarks) if question else lab.days(benchmarks)
        self.job = lab.job(self.units, self.template, judgments_per_unit=None)
        lab.benchmark(self.units, self.right if pinned else None, self.template)

    def answers(self, worker, *answers, run=True):
        """Each is an answer, or "+" for the right one and "-" for a wrong one; "++-" is three."""
        for answer in (each for given in answers for each in (given if isinstance(given, str) else [given])):
            unit = self.units[self.met.setdefault(worker.pk, 0)]
            self.met[worker.pk] += 1
            answer = {"+": self.right, "-": self.wrong}[answer] if isinstance(answer, str) else answer
            self.lab.answer(self.job, worker, unit, answer)
        return self.judged(worker) if run else worker

    def worker(self, name, *answers, role=Role.ANNOTATOR, run=True):
        return self.answers(self.lab.member(name, role), *answers, run=run)

    def judged(self, worker):
        """After the tasks that follow an answer, without a run."""
        runner.finish(Task.objects.filter(lane=Lane.QUICK))
        assert not Task.objects.exclude(error="").exists()
        worker.refresh_from_db()
        return worker

    def settled(self, worker):
        """After the policy's part of a run too; the rest of a run would only make the tests slow."""
        self.judged(worker)
        project = Project.objects.get(pk=worker.project_id)
        scores = refresh_scores(project)
        steer_benchmarks(project, scores)
        refresh_digest(project, scores)
        review_workers(project, scores)
        worker.refresh_from_db()
        return worker

    def decide(self, worker, route="", **body):
        """As the admin, through the API. Returns the decision's id."""
        reply = self.lab.api().post(self.lab.api_url(f"decisions/{route}"), {"workers": [worker.pk], **body})
        assert reply.status_code == 201, reply.json()
        self.settled(worker)
        return reply.json()[0]["id"]

    def undo(self, worker):
        reply = self.lab.api().post(self.lab.api_url(f"decisions/{worker.decisions.latest('pk').pk}/undo/"))
        assert reply.status_code == 201, reply.json()
        return self.settled(worker)

    def set_policy(self, **values):
        reply = self.lab.api().patch(self.lab.api_url("policy/"), values)
        assert reply.status_code == 200, reply.json()
        self.lab.project.refresh_from_db()
