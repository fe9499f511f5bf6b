from types import SimpleNamespace

import pytest

from annotations.models import Judgment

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
