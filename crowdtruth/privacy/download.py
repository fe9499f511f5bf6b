"""What is stored about one person. Scores, flags and reasons stay out: they give away benchmarks and name others."""

from typing import Any

from django.db.models import F
from django.db.models.functions import TruncDate

from annotations.models import MEASURES, Assignment, Job, User, Worker
from crowdtruth.models import Participant
from scoring.models import Contender, Learner


def personal_data(user: User) -> dict[str, Any]:
    return {
        "account": {
            "username": user.username,
            "email": user.email,
            "joined": user.date_joined,
            "last_sign_in": user.last_login,
            "single_sign_on": list(user.identities.values("issuer", "subject")),
            "tokens": list(user.tokens.values("name", "created")),
        },
        "projects": [_in_project(each) for each in user.memberships.select_related("project").order_by("pk")],
    }


def _in_project(worker: Worker) -> dict[str, Any]:
    judgments = worker.judgments.annotate(job_name=F("job__name")).order_by("pk")
    fields = ("job_name", "assignment", "created", "answers", *MEASURES, "tools")
    surveys = judgments.filter(job__purpose=Job.Purpose.SURVEY)
    remarks = worker.assignments.exclude(comment="", bad_data=False).order_by("created")
    on_platforms = Participant.objects.filter(worker=worker).annotate(platform=F("recruitment__platform"))
    return {
        "project": worker.project.name,
        "name": worker.name,
        "pseudonym": worker.pseudonym,
        "role": worker.role,
        "standing": worker.standing,
        "joined": worker.joined,
        "on_leaderboard": Contender.objects.filter(worker=worker).exists(),
        "platforms": list(on_platforms.values("platform", "name", "submission", "status", "completed")),
        "consents": list(worker.consents.order_by("pk").values("answer", "text", "created", name=F("study__name"))),
        "surveys": list(surveys.values("job_name", "created", "answers", questions=F("job__template__questions"))),
        "coaching": list(Learner.objects.filter(worker=worker).values("percents", "passed", name=F("coaching__name"))),
        # By the day, since the policy decides right after a benchmark.
        "decisions": list(
            worker.decisions.order_by("pk").values("role", "standing", day=TruncDate("activity__created"))
        ),
        "skipped": worker.assignments.filter(state=Assignment.State.SKIPPED).count(),
        "remarks": list(remarks.values("comment", "bad_data", assignment=F("pk"))),
        "judgments": list(judgments.exclude(job__purpose=Job.Purpose.SURVEY).values(*fields)),
    }
