"""Stores new units. Whatever is there already is passed over, so any step can be repeated."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.util import find_spec
from itertools import batched
from typing import Any

import orjson
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Count

from annotations.errors import BadInput, Refusal
from annotations.models import Activity, Finding, Unit
from annotations.selection import offers_of

BATCH = 1000
SHOWN_PROBLEMS = 100


@dataclass
class Item:
    """A unit to be."""

    medium: str
    form: str
    name: str
    content: dict[str, Any]
    length: int = 0
    features: dict[str, Any] = field(default_factory=dict)
    hash: str = ""
    """Of its source's bytes. If empty, it is taken from the content."""
    file: File | None = None
    parent: int | None = None
    children: list[Item] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.hash = self.hash or digest(orjson.dumps([self.form, self.content], option=orjson.OPT_SORT_KEYS))


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def chunks[T](items: Iterable[T], size: int = BATCH) -> Iterator[list[T]]:
    return map(list, batched(items, size, strict=False))


class MissingExtra(Refusal):
    pass


def need(module: str, extra: str) -> None:
    if find_spec(module) is None:
        raise MissingExtra(f"This needs the `{extra}` extra. In CAFED's folder, run: pip install '.[{extra}]'")


class Store:
    """What one step adds to a project. Only one may be at work in a project at a time."""

    def __init__(self, activity: Activity, progress: Callable[[float], None] = lambda share: None) -> None:
        self.activity, self.project, self.progress = activity, activity.project, progress
        self.added = 0
        self.known = 0
        self.notes: list[str] = []
        self.problems: list[str] = []
        self.failures = 0

    def add(self, items: Iterable[Item], **features: Any) -> dict[str, int]:
        """The items get these further features. Returns the id of each unit of the last batch, new or not, by hash."""
        ids: dict[str, int] = {}
        for level in chunks(items):
            ids = {}
            for item in level:
                item.features |= features
            self._keep_files(level)
            with transaction.atomic():  # An item is never there without its children.
                while level:
                    for batch in chunks(level):
                        ids |= self._insert(batch)
                    for item in level:
                        for child in item.children:
                            child.parent = ids[item.hash]
                    level = [child for item in level for child in item.children]
        return ids

    def has(self, hash: str) -> bool:
        """Lets a step skip slow work on what is there already."""
        found = self.project.units.filter(hash=hash).exists()
        self.known += found
        return found

    @transaction.atomic
    def find(self, units: Sequence[int], group: str, findings: Iterable[tuple[int, str, float, Any]]) -> None:
        """Record (unit, name, value, detail) rows, in place of these units' earlier findings of that group."""
        Finding.objects.filter(unit__in=units, group=group).delete()
        Finding.objects.bulk_create(
            Finding(unit_id=unit, group=group, name=name, value=value, detail=detail, activity=self.activity)
            for unit, name, value, detail in findings
        )

    @contextmanager
    def attempt(self, name: str) -> Iterator[None]:
        """Bad input inside the block is reported under this name, and the rest goes on."""
        try:
            yield
        except (BadInput, MissingExtra) as error:
            self.failures += 1
            if len(self.problems) < SHOWN_PROBLEMS:
                self.problems.append(str(error) if name in str(error) else f"{name}: {error}")

    def result(self) -> dict[str, Any]:
        """What an interrupted attempt at the same step added counts as added, and not as known."""
        made = self.project.units.filter(activity=self.activity).order_by("form")
        added = dict(made.values_list("form").annotate(Count("pk")))
        known = max(self.known - (sum(added.values()) - self.added), 0)
        return {
            "added": added,
            "known": known,
            "notes": self.notes,
            "problems": self.problems,
            "failures": self.failures,
        }

    def _path(self, item: Item) -> str:
        return f"units/{self.project.pk}/{item.hash}.{str(item.file.name).rpartition('.')[2]}" if item.file else ""

    def _keep_files(self, items: Sequence[Item]) -> None:
        for item in items:
            if item.file and not self.project.units.filter(hash=item.hash).exists():
                default_storage.delete(self._path(item))  # What a killed attempt left may be cut short.
                default_storage.save(self._path(item), item.file)
            self._keep_files(item.children)

    def _insert(self, items: Sequence[Item]) -> dict[str, int]:
        stored = Unit.objects.filter(hash__in=[item.hash for item in items]).values_list("hash", "pk", "project")
        ids = {hash: pk for hash, pk, project in stored if project == self.project.pk}
        fresh: dict[str, Item] = {}
        for item in items:
            fresh.setdefault(item.hash, item)
        created = Unit.objects.bulk_create(self._unit(item) for hash, item in fresh.items() if hash not in ids)
        self.added += len(created)
        self.known += len(items) - len(created)
        return ids | {unit.hash: unit.pk for unit in created}

    def _unit(self, item: Item) -> Unit:
        return Unit(
            project_id=self.project.pk,
            activity_id=self.activity.pk,
            parent_id=item.parent,
            medium=item.medium,
            form=item.form,
            name=item.name[:200],
            content=item.content,
            length=item.length,
            covered=item.length,
            features=item.features,
            offers=offers_of(item.content)[:200],
            hash=item.hash,
            file=self._path(item),
        )
