from types import SimpleNamespace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotations.models import Judgment
from tests.stand_in import stand_in

MOOD = {"name": "mood", "kind": "choice", "prompt": "Mood?", "options": ["glad", "calm", "sad", "<b>odd"], "many": True}
SAID = {
    "ada": ["glad", "glad", "sad", "calm", "sad", "glad calm"],
    "bob": ["glad", "glad", "sad", "calm", "sad", "calm"],
    "cat": ["glad", "calm", "sad", "calm", "sad", "sad"],
    "=spam": ["<b>odd"] * 6,
}


@pytest.fixture
def moods(lab):
    """A job in which three workers mostly agree, and a fourth never does."""
    units = lab.texts(6)
    job = lab.job(units, lab.ask(MOOD), name="Moods", judgments_per_unit=None, reward=0.5)
    workers = {name: lab.member(name) for name in SAID}
    common = {"job": job, "activity": lab.activity, "seconds": 10}
    Judgment.objects.bulk_create(
        Judgment(worker=workers[name], unit=unit, answers={"mood": answer.split()}, **common)
        for name, answers in SAID.items()
        for unit, answer in zip(units, answers, strict=True)
    )
    lab.run_tasks()
    return SimpleNamespace(job=job, units=units, workers=workers, said=SAID, question=MOOD)


@pytest.fixture
def service(settings):
    """A stand-in that may be fetched from, although it is on this machine."""
    settings.FETCH_ALLOWED_NETWORKS = ["127.0.0.1/32"]
    with stand_in() as running:
        yield running


@pytest.fixture
def step(lab):
    """Runs an ingest step through the API, and returns its result. `files` is a dictionary by name."""

    def run(step, /, files=None, **settings):
        if files:
            contents = [each.encode() if isinstance(each, str) else each for each in files.values()]
            settings |= {"files": [SimpleUploadedFile("file", each) for each in contents], "paths": list(files)}
        reply = lab.api().post(lab.api_url(f"ingests/{step}/"), settings, format="multipart" if files else "json")
        assert reply.status_code == 201, reply.json()
        lab.run_tasks()
        assert lab.client().get(lab.url(f"ingests/{reply.json()['id']}/")).status_code == 200
        return lab.api().get(lab.api_url(f"ingests/{reply.json()['id']}/")).json()["result"]

    return run


@pytest.fixture
def tagger():
    from crowdtruth.ingest import language, store

    try:
        language.tagger()
    except store.MissingExtra as missing:
        pytest.skip(str(missing))
