"""The demo's second project: made-up sentences, drawn pictures and a drawn film, with simulated answers."""

import io
import random
import uuid
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

from django.core.files.base import ContentFile
from django.db import transaction

from annotations import jobs, judgments, membership
from annotations.dispatch import next_turn
from annotations.imports import uploads
from annotations.models import Job, Role, Task, Unit, User, Worker
from annotations.runner import finish
from cafed.demo import drawings
from cafed.demo.crowd import add_member
from crowdtruth.ingest import tasks
from crowdtruth.ingest.footage import SCENE_CHANGE
from crowdtruth.library import adopt
from crowdtruth.library.relations import RELATIONS
from crowdtruth.workflows.running import add_usual

SENTENCES = {
    ("Most patients with anaemia improved once they took iron tablets.", "anaemia", "iron tablets"): ["treats"],
    ("Smoking remains the commonest reason for emphysema.", "Smoking", "emphysema"): ["causes"],
    ("An X-ray confirmed the fracture.", "X-ray", "fracture"): ["diagnoses"],
    ("Daily aspirin is given against stroke.", "aspirin", "stroke"): ["prevents", "treats"],
    ("People with migraine often have nausea.", "migraine", "nausea"): ["symptom of", "associated with"],
    ("The clinic sees both asthma and eczema on Mondays.", "asthma", "eczema"): ["none"],
    ("A dry cough may follow treatment with ramipril.", "dry cough", "ramipril"): ["side effect of", "causes"],
    ("The cornea covers the front of the eye.", "cornea", "eye"): ["part of", "location of"],
}
"""Each with the readings that a careful worker might give."""
FLOWERS = {f"meadow-{seed}": (seed, 1 + seed % 3) for seed in range(5)}
WORKERS = {"sim-strong-1": 0.0, "sim-strong-2": 0.05, "sim-average-1": 0.15, "sim-weak": 0.4}
"""How often each answers carelessly."""
Answering = Callable[[Unit, bool], dict[str, Any]]


def build_media(founder: User) -> None:
    about = (
        "A demo. The sentences are made up, the pictures are drawn, and the answers of “sim-” workers are simulated."
    )
    admin = membership.create_project(founder, name="Simulated text, images and video", description=about)
    for role in (Role.RESEARCHER, Role.EXPERT, Role.ANNOTATOR):
        add_member(admin.project, role.value, role)
    crowd = {add_member(admin.project, name): care for name, care in WORKERS.items()}

    files = _files()
    upload = uploads.receive(admin, [ContentFile(data) for data in files.values()], list(files), content="media")
    settings = {"split": "sentences", "language": "en", "column": "", "scene_change": SCENE_CHANGE}
    ingest = tasks.start(admin, "files", settings, upload)
    finish(Task.objects.filter(pk=ingest.task_id or 0))

    plans: list[tuple[str, str, dict[str, str], Answering]] = [
        ("Medical relations", "RelEx", {"offers": "term1 term2"}, _relations),
        ("Flowers", "FlowerEx", {"form": "picture"}, _flowers),
        ("Events in a film", "VidEventEx", {"form": "segment"}, _events),
    ]
    for name, template, which, answering in plans:
        if units := list(admin.project.units.filter(**which).values_list("pk", flat=True)):
            job = jobs.create_job(ingest.activity, name, adopt(ingest.activity, template), units, judgments_per_unit=5)
            _work(job, crowd, answering)
    add_usual(admin, admin.project.jobs.earliest("pk"))


def _files() -> dict[str, bytes]:
    rows = ["sentence,term1,term2", *map(",".join, SENTENCES)]
    files = {"simulated/sentences.csv": "\n".join(rows).encode()}
    for name, (seed, count) in FLOWERS.items():
        drawings.picture(seed, count).save(out := io.BytesIO(), "JPEG", quality=90)
        files[f"simulated/{name}.jpg"] = out.getvalue()
    if find_spec("av"):
        day, night, dawn = (drawings.picture(9, 3, sky) for sky in drawings.SKIES)
        files["simulated/a day in the meadow.mp4"] = drawings.film([(day, 4), (night, 4), (dawn, 4)])
    return files


@transaction.atomic
def _work(job: Job, crowd: dict[Worker, float], answering: Answering) -> None:
    for worker, careless in crowd.items():
        while assignment := next_turn(job, worker).assignment:
            answers = answering(assignment.unit, random.random() < careless)
            judgments.submit(assignment, uuid.uuid4(), answers, {"seconds": round(random.uniform(8, 30), 1)})


def _relations(unit: Unit, careless: bool) -> dict[str, Any]:
    readings = next(each for (text, *_), each in SENTENCES.items() if text == unit.content["text"])
    return {"relations": [random.choice(list(RELATIONS) if careless else readings)]}


def _flowers(unit: Unit, careless: bool) -> dict[str, Any]:
    seen = drawings.flowers_of(*FLOWERS[unit.name])
    seen = seen[: max(len(seen) - careless, 1)]
    boxes = [
        {"name": name, "box": [min(max(edge + random.gauss(0, 0.008), 0), 1) for edge in box]} for name, box in seen
    ]
    return {"flowers": boxes, "flower_count": str(len(seen)), "type_count": str(len({name for name, _ in seen}))}


def _events(unit: Unit, careless: bool) -> dict[str, Any]:
    moments = [[change - random.randint(2, 6), change + random.randint(2, 6)] for change in (40, 80)]
    return {"depicted": ["nightfall", "sunrise"][: 2 - careless], "moments": moments[: 2 - careless], "associated": []}
