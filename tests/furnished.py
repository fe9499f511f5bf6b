"""A project with a row in every table, for tests that must cover all of them."""

import io
import re
from contextlib import contextmanager
from types import SimpleNamespace

from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from PIL import Image

from annotations import standing
from annotations.dispatch import next_turn
from annotations.models import Finding, Role, Suggestion
from crowdtruth.models import Participant
from crowdtruth.platforms.base import forget
from scoring.models import Block, Contender, Study
from tests.meter_files import meter_csv

GOLD = [[601, 659]]
MOOD = {"name": "mood", "kind": "choice", "prompt": "Mood?", "options": ["glad", "sad"]}
SYNONYMS = {
    **dict.fromkeys(["yes", "no", "practice", "parent", "consensus", "reviewed-units", "review"], "unit"),
    **dict.fromkeys(["source", "only_job", "recruitment__job"], "job"),
    **dict.fromkeys(["with", "without"], "worker"),
    "labels": "label-upload",
    "results": "result-upload",
    "studies": "study",
    "model-labels": "unit",
}
APPS = ("annotations", "scoring", "crowdtruth")


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def all_rows():
    """By table."""
    models = [each for each in apps.get_models(include_auto_created=True) if each._meta.app_label in APPS]
    return {model._meta.label: list(model._base_manager.order_by("pk").values()) for model in models}


def id_word(name):
    """Which of `furnish`'s ids a field, a filter or a part of a path takes."""
    return SYNONYMS.get(name) or name.removesuffix("_id").removesuffix("s")


def path_words(route):
    """The same for each gap in a route, written as Django or as OpenAPI does."""
    gaps = re.findall(r"([\w-]+)/[<{](?:\w+:)?(\w+)[>}]", route)
    return [id_word(before if name in ("pk", "id", "hash") else name) for before, name in gaps]


def furnish(lab):
    """Things and people are named after the project. Returns `ids`, by the word that the API has for each."""
    name = lab.project.name

    def post(path, by=None, **body):
        reply = lab.api(by).post(lab.api_url(f"{path}/"), body, format="multipart" if "files" in body else "json")
        assert reply.status_code < 300, (path, reply.content)
        return reply.content and reply.json()

    def upload(path, file, content, **options):
        return post(path, files=[SimpleUploadedFile(file, content)], **options)["id"]

    ann, expert = lab.member(f"{name}-ann"), lab.member(f"{name}-expert", Role.EXPERT)
    days, texts = lab.days(8, f"{name} kettle"), lab.texts(2)
    job, moods = lab.job(days[:5], name=f"{name} job"), lab.job(texts, lab.ask(MOOD), f"{name} moods")
    lab.benchmark(days[:1], GOLD)
    lab.benchmark([days[0], *days[5:]], GOLD, note=f"{name} note on gold")
    for worker in (ann, expert, lab.admin):
        for unit in days[:3]:
            lab.answer(job, worker, unit, [[600, 660]], seconds=9)
        for unit in texts:
            lab.answer(moods, worker, unit, {"mood": ["glad"]}, seconds=9)
    judgment = lab.answer(job, ann, days[1], [[600, 661]])
    post("returns", judgment=judgment.pk, comment=f"Look again, {ann.name}.")
    Suggestion.objects.create(job=job, unit=days[1], answers={"active": []})
    Finding.objects.create(unit=texts[0], group="test", name="words", value=2, activity=lab.activity)
    Block.objects.create(worker=expert, number=1, verdict="careful", judged=judgment.created)
    Contender.objects.create(worker=ann)
    [decision] = standing.decide([ann], lab.admin, standing="trusted", reason="Met at the open day.")
    standing.undo(standing.decide([expert], lab.admin, standing="paused", reason=f"Sits by {ann.name}.")[0], lab.admin)

    phases = {"consent": "We keep your answers.", "survey": "Your trade?", "lessons": True, "template": lab.template.pk}
    made = post("studies", name=f"{name} study", units=[days[5].pk], practice=[days[6].pk], **phases)
    study = Study.objects.get(pk=made["id"])
    post(f"studies/{study.pk}/consent", ann, answer="agreed")
    post(f"studies/{study.pk}/proceed", ann)
    lab.work(study.survey, ann, {study.survey.template.questions[0]["name"]: ["lighthouse keeper"]})
    coaching = post("coachings", name=f"{name} coaching", template=lab.template.pk, units=[days[7].pk])["id"]
    post(f"coachings/{coaching}/proceed")
    practised = lab.work(lab.project.jobs.get(practice_try__coaching=coaching), lab.admin, GOLD)
    post("requirements", job=lab.job(days[4:5], name=f"{name} gated").pk, coaching=coaching)

    link, visitor = post(f"jobs/{job.pk}/platforms/link")["status"]["Address"].partition("?")[0], Client()
    Client().post(link, {"id": "gone"})
    forget(Participant.objects.get(name="gone"))
    visitor.post(link, {"id": f"{name}-pid"})
    participant = Participant.objects.get(name=f"{name}-pid")
    lab.answer(job, participant.worker, days[3], [[5, 6]])

    Image.new("RGB", (64, 48), (lab.project.pk % 256, 0, 0)).save(picture := io.BytesIO(), "PNG")
    labels = b"channel,start,end\n%s kettle,2021-05-01 10:00,2021-05-01 11:00\n" % name.encode()
    ids = {
        "upload": upload("uploads", f"{name}.csv", meter_csv(minutes=1440).encode()),
        "label-upload": upload("label-uploads", f"{name}.csv", labels),
        "result-upload": upload("result-uploads", f"{name}.csv", b"unit,worker,answer\n1,a,x\n1,b,y\n"),
        "ingest": upload("ingests/files", f"{name}.png", picture.getvalue()),
        "export": post("exports", table="judgments")["id"],
        "experiment": post("experiments", kind="survey", template=lab.template.pk)["id"],
        "invitation": post("invitations")["id"],
        "settlement": post("settlements", job=job.pk, unit=days[2].pk, answers={"active": GOLD})["id"],
        "workflow": post("workflows", source=moods.pk, template=lab.ask(MOOD).pk, question="mood", labels=["sad"])[
            "id"
        ],
    }
    lab.run_tasks()
    benchmark = days[0].benchmarks.get(current=True)
    ids |= {
        "assignment": str(next_turn(job, lab.admin).assignment.pk),
        "feedback": str(practised.pk),
        "activity": lab.activity.pk,
        "benchmark": benchmark.pk,
        "pin": benchmark.pk,
        "channel": days[0].channel_id,
        "coaching": coaching,
        "decision": decision.pk,
        "file": ids["upload"],
        "job": job.pk,
        "judgment": judgment.pk,
        "media": lab.project.units.get(medium="image").hash,
        "name": "groups",
        "section": "units",
        "participant": participant.pk,
        "study": study.pk,
        "task": lab.project.tasks.earliest("pk").pk,
        "template": lab.template.pk,
        "unit": days[1].pk,
        "worker": ann.pk,
    }
    return SimpleNamespace(
        ids=ids, job=job, moods=moods, ann=ann, study=study, participant=participant, visitor=visitor, link=link
    )
