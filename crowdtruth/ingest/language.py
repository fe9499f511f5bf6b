"""Finds things in texts: pairs of terms, putative events, and named entities with main concepts."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, islice
from typing import Any

from django.conf import settings

from annotations.models import Unit
from crowdtruth.ingest.passages import highlight, text_item
from crowdtruth.ingest.store import Item, MissingExtra, need

MOST_PAIRS = 10
MAIN_CONCEPTS = 3
NOMINALISATION = re.compile(r"\w{3,}(?:tion|sion|ment|ance|ence|ure|ival|oval|osal|usal|drawal|very)$|\w{4,}ing$")
"""Endings of nouns that are made from verbs. It errs toward too many, since workers then say which are events."""
ENTITY_TYPES = {
    "PERSON": "person",
    "ORG": "organisation",
    "NORP": "group",
    "GPE": "place",
    "LOC": "place",
    "FAC": "place",
    "EVENT": "event",
    "DATE": "time",
    "TIME": "time",
    "PRODUCT": "object",
    "WORK_OF_ART": "work",
}


def term_pairs(unit: Unit, places: Sequence[tuple[int, int]]) -> Iterator[Item]:
    """The text once for each pair of different terms, with the two highlighted."""
    text = unit.content["text"]
    pairs = (pair for pair in combinations(places, 2) if len({text[slice(*each)].casefold() for each in pair}) == 2)
    for first, second in islice(pairs, MOST_PAIRS):
        yield _marked(unit, [highlight("term1", *first), highlight("term2", *second)])


def events(units: Sequence[Unit]) -> Iterator[Item]:
    """Each text once for each verb or nominalisation, with that word highlighted."""
    for unit, parsed in zip(units, _parse(units, without=["ner", "parser"]), strict=True):
        for word in parsed:
            if word.pos_ == "VERB" or (word.pos_ == "NOUN" and NOMINALISATION.fullmatch(word.lemma_.lower())):
                yield _marked(unit, [highlight("event", word.idx, word.idx + len(word))])


def entities(units: Sequence[Unit]) -> Iterator[Item]:
    """Each text once for each named entity, and for each of its commonest nouns, for workers to confirm or reject."""
    for unit, parsed in zip(units, _parse(units), strict=True):
        found: dict[str, tuple[int, int, str]] = {}
        for entity in (each for each in parsed.ents if each.label_ in ENTITY_TYPES):
            found.setdefault(entity.text.casefold(), (entity.start_char, entity.end_char, ENTITY_TYPES[entity.label_]))
        nouns = [word for word in parsed if word.pos_ == "NOUN" and not word.ent_type_ and not word.is_stop]
        for lemma, _ in Counter(word.lemma_ for word in nouns).most_common(MAIN_CONCEPTS):
            word = next(word for word in nouns if word.lemma_ == lemma)
            found.setdefault(lemma, (word.idx, word.idx + len(word), "concept"))
        for start, end, kind in found.values():
            yield _marked(unit, [highlight("entity", start, end)], {"entity_type": kind})


def _marked(unit: Unit, highlights: list[dict[str, Any]], fields: dict[str, str] | None = None) -> Item:
    text = unit.content["text"]
    name = " + ".join(text[each["start"] : each["end"]] for each in highlights)
    return text_item(text, "highlighted", f"{name}: {unit.name}", highlights, fields, parent=unit.pk)


def _parse(units: Sequence[Unit], without: Sequence[str] = ()) -> Iterator[Any]:
    return tagger().pipe((unit.content["text"] for unit in units), disable=without, batch_size=64)


@cache
def tagger() -> Any:
    need("spacy", "text")
    import spacy

    try:
        return spacy.load(settings.SPACY_MODEL)
    except OSError:
        raise MissingExtra(f"This needs spaCy's model. Run: python -m spacy download {settings.SPACY_MODEL}") from None
