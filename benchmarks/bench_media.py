"""Taking in made-up sentences, and how fast the next unit appears in each medium beside the next curve."""

import os
import random
import sys
import tempfile
import uuid
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from benchmarks.bench_readings import measure
from benchmarks.labelling.stopwatch import WATCH
from benchmarks.report import Figure
from tests import browsing, services

SENTENCES, SUBMITS = 100_000, 20
INGEST = """
import sys
from pathlib import Path
from cafed.site import open_database
open_database()
from annotations import membership
from annotations.imports import uploads
from annotations.models import User
from cafed.acting import run_task
from crowdtruth.ingest import tasks
admin = membership.create_project(User.objects.create_user("admin", is_superuser=True), name="Media")
settings = {"split": "sentences", "language": "en", "column": "", "scene_change": 0.5}
run_task(tasks.start(admin, "files", settings, uploads.in_place(admin, [Path(sys.argv[1])], content="media")).task)
assert admin.project.units.filter(form="sentence").count() == int(sys.argv[2])
"""
JOBS = """
import io
from django.core.files.base import ContentFile as File
from annotations import jobs, membership
from annotations.imports import uploads
from annotations.models import User
from cafed.acting import run_task
from cafed.demo import curves, drawings
from cafed.links import sign_in_link
from crowdtruth.ingest import tasks
founder = User.objects.create_user("admin", is_superuser=True)
admin = membership.create_project(founder, name="Media", timezone=curves.ZONE)
curves.import_curves(admin, 1)
files = [File(" ".join(f"This is sentence {n}." for n in range(40)), "text.txt")]
for n in range(30):
    drawings.picture(n, 3).save(out := io.BytesIO(), "JPEG")
    files += [File(out.getvalue(), f"{n}.jpg"), File(drawings.film([(drawings.picture(n, 3), 5)]), f"{n}.mp4")]
settings = {"split": "sentences", "language": "en", "column": "", "scene_change": 0.5}
ingest = tasks.start(admin, "files", settings, uploads.receive(admin, files, content="media"))
run_task(ingest.task)
asked = [{"name": "fine", "kind": "choice", "prompt": "Fine?", "options": ["yes", "no"]}]
for medium, form in (("text", "sentence"), ("image", "picture"), ("video", "segment")):
    template = admin.project.templates.create(name=form, medium=medium, questions=asked, activity=ingest.activity)
    units = list(admin.project.units.filter(form=form).values_list("pk", flat=True))
    jobs.create_job(ingest.activity, form, template, units)
print(sign_in_link("", admin.user))
"""
SHOWN = {
    "curve": 'document.querySelector(".plot .surface[width]")',
    "text": 'document.querySelector("#unit .viewer")?.textContent',
    "image": 'document.querySelector("#unit img")?.complete',
    "video": 'document.querySelector("#unit video")?.readyState >= 2',
}


def _ingest(sentences: int, folder: Path) -> tuple[float, float]:
    """Seconds and peak megabytes, from an empty data folder. Paragraphs have five sentences of 8 to 30 words."""
    rng = random.Random(sentences)
    words = ["".join(rng.choices("aeioubcdfghklmnprst", k=rng.randint(5, 9))) for _ in range(5000)]
    with (path := folder / f"{sentences}.txt").open("w") as file:
        for number in range(sentences):
            file.write(
                " ".join(rng.choices(words, k=rng.randint(8, 30))).capitalize() + (".\n\n" if number % 5 == 4 else ". ")
            )
    env = os.environ | {"CAFED_DATA_DIR": str(folder / uuid.uuid4().hex), "DATABASE_URL": "", "REDIS_URL": ""}
    return measure(sys.executable, "-c", INGEST, path, sentences, repeats=1, env=env)


def _next_ms(page: Page, medium: str) -> float:
    times = []
    for seen in range(1, SUBMITS + 1):
        page.wait_for_function(f"() => window.sightings.length >= {seen}")
        page.get_by_role("button", name="Idle all day").click() if medium == "curve" else page.get_by_label(
            "yes"
        ).check()
        page.wait_for_timeout(300)
        page.click("#go-on button")
        page.wait_for_function(f"() => window.sightings.length > {seen}", polling=100)
        times.append(page.evaluate(f"sightings[{seen}] - clicked"))
    return median(times)


def _next_units(folder: Path) -> Iterator[Figure]:
    with services.embedded_setup(folder) as site, sync_playwright() as playwright:
        link = site.run("cafed", "manage", "shell", "--no-imports", "--command", JOBS).strip()
        context = browsing.launch(playwright).new_context(
            base_url=site.address, viewport={"width": 1440, "height": 900}
        )
        context.new_page().goto(link)
        times = {}
        for job, (medium, shown) in enumerate(SHOWN.items(), 1):
            page = context.new_page()
            page.add_init_script(WATCH % f'{shown} && document.querySelector("#unit").dataset.assignment')
            page.goto(f"/projects/1/jobs/{job}/work/")
            times[medium] = _next_ms(page, medium)
            page.close()
    curve = times.pop("curve")
    for medium, ms in times.items():
        yield Figure(
            f"Submit to the next {medium}, against the next curve",
            ms / curve,
            "×",
            at_most=1,
            detail=f"{ms:.0f} ms; a curve {curve:.0f} ms",
        )


def run() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        seconds, memory = _ingest(SENTENCES, Path(folder))
        yield Figure(
            "100,000 sentences, split from one file and stored", seconds, " s", at_most=30, detail=f"{memory:.0f} MB"
        )
        longer, more = _ingest(10 * SENTENCES, Path(folder))
        yield Figure("Ten times as many: time", longer / seconds, "×", at_most=12, detail=f"{longer:.0f} s")
        yield Figure("Ten times as many: memory", more / memory, "×", at_most=1.25, detail=f"{more:.0f} MB")
        yield from _next_units(Path(folder))
