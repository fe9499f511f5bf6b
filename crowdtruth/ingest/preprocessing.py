"""Steps that work on units which are in the project already. Each takes the units that a filter selects."""

from collections.abc import Iterator, Sequence

from django.db.models import QuerySet
from PIL import Image

from annotations import storage
from annotations.imports import uploads
from annotations.models import Unit
from annotations.selection import select_units
from annotations.tabular import find_sources
from crowdtruth.ingest import footage, language, passages, recognition
from crowdtruth.ingest.store import Store, chunks
from crowdtruth.ingest.vocabulary import Vocabulary, read_terms, typed_terms


def split_texts(store: Store, filter: str, split: str, language: str) -> None:
    for units in _batches(store, _plain_texts(store, filter).exclude(form="sentence")):
        parts = []
        for unit in units:
            for part in passages.split(unit.content["text"].splitlines(), split, language):
                for each in part.children if part.form == unit.form else [part]:
                    each.parent = unit.pk
                    parts.append(each)
        store.add(parts)


def match_terms(store: Store, filter: str, vocabulary: str, pairs: bool) -> None:
    given, upload = list(typed_terms(vocabulary.splitlines())), store.activity.ingest.upload
    if upload:
        with uploads.stored_paths(upload) as paths:
            given += (term for source in find_sources(paths) for term in read_terms(source))
    terms, texts, matched = Vocabulary(given), 0, 0
    for units in _batches(store, _smallest_texts(store, filter)):
        places = {unit: terms.places(unit.content["text"]) for unit in units}
        found = ((unit.pk, "terms", len(each), each) for unit, each in places.items() if each)
        store.find([unit.pk for unit in units], "terms", found)
        store.add(item for unit in units if pairs for item in language.term_pairs(unit, places[unit]))
        texts, matched = texts + len(units), matched + sum(map(bool, places.values()))
    store.notes.append(f"Terms in the vocabulary: {len(terms):,}. Texts that hold one: {matched:,} of {texts:,}.")


def find_events(store: Store, filter: str) -> None:
    language.tagger()
    for units in _batches(store, _smallest_texts(store, filter)):
        store.add(language.events(units))


def find_entities(store: Store, filter: str) -> None:
    language.tagger()
    for units in _batches(store, _smallest_texts(store, filter), 100):
        store.add(language.entities(units))


def find_keyframes(store: Store, filter: str, scene_change: float) -> None:
    for [unit] in _batches(store, select_units(store.project, filter).filter(form="segment"), 1):
        with store.attempt(unit.name), storage.local_file(unit.file.name) as video:
            store.add(footage.keyframes(video, unit.name, scene_change, unit.pk))


def find_objects(store: Store, filter: str, confidence: float) -> None:
    recognition.detector()
    names = set[str]()
    for [unit] in _batches(store, select_units(store.project, filter).filter(medium="image"), 1):
        found = recognition.detect_objects(_picture(unit), confidence)
        rows = [(unit.pk, name, max(one["confidence"] for one in finds), finds) for name, finds in found.items()]
        store.find([unit.pk], "objects", rows)
        names |= found.keys()
    store.notes.append(f"The detector found: {', '.join(sorted(names)) or 'nothing'}.")


def classify(store: Store, filter: str, name: str, yes: Sequence[int], no: Sequence[int]) -> None:
    examples = list(store.project.units.filter(medium="image", pk__in=[*yes, *no]).order_by("pk"))
    descriptions = [recognition.describe(_picture(unit)) for unit in examples]
    classifier = recognition.train(descriptions, [unit.pk in yes for unit in examples])
    known = dict.fromkeys(yes, 1.0) | dict.fromkeys(no, 0.0)
    for units in _batches(store, select_units(store.project, filter).filter(medium="image"), 50):
        chances = classifier.chances([_picture(unit) for unit in units]).round(3).tolist()
        rows = [(unit.pk, name, known.get(unit.pk, chance), None) for unit, chance in zip(units, chances, strict=True)]
        store.find([unit.pk for unit in units], f"classifier {name}", rows)
    store.notes.append(
        f"The classifier's F1 is {classifier.f1:.2f}, by {recognition.FOLDS}-fold cross-validation on {len(examples)} "
        f"examples. Filter the units by “{name}” to pick the pictures worth annotating."
    )


def _picture(unit: Unit) -> Image.Image:
    with unit.file.open() as file:
        return Image.open(file).copy()


def _plain_texts(store: Store, filter: str) -> QuerySet[Unit]:
    return select_units(store.project, filter).filter(medium="text", offers="")


def _smallest_texts(store: Store, filter: str) -> QuerySet[Unit]:
    """Where a text and its sentences are both selected, just the sentences."""
    texts = _plain_texts(store, filter)
    return texts.exclude(pk__in=texts.filter(parent__isnull=False).values("parent"))


def _batches(store: Store, units: QuerySet[Unit], size: int = 500) -> Iterator[list[Unit]]:
    ids = list(units.order_by("pk").values_list("pk", flat=True))
    if not ids:
        store.notes.append("None of the selected units is of the sort that this step works on.")
    for number, batch in enumerate(chunks(ids, size)):
        store.progress(number * size / len(ids))
        yield list(Unit.objects.filter(pk__in=batch).order_by("pk"))
