"""Finds the files in folders and archives. What a file is comes from its first bytes, never from its suffix."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from annotations.errors import BadInput
from annotations.tabular import limits

_PACKED: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"BZh9": bz2.open, b"\xfd7zXZ": lzma.open}
_PACKED_SUFFIX = re.compile(r"\.(gz|gzip|bz2|xz|zip)$", re.IGNORECASE)
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, NotImplementedError)


@dataclass(frozen=True)
class Source:
    name: str
    """What messages call it: its path from the file or folder that was asked for."""
    path: PurePosixPath
    """Its whole path, with an archive as one more folder."""
    size: int
    """Bytes as stored, before any gzip is undone."""
    stored: Callable[[], IO[bytes]]
    root: str = ""
    """The name of the folder or zip that it lies in, if only that one was asked for."""

    @contextmanager
    def open(self) -> Iterator[Stream]:
        try:
            with self.stored() as stored:
                yield Stream(self, stored)
        except _DAMAGE as error:
            cause = getattr(error, "strerror", None) or error
            raise BadInput(f"{self.name} cannot be read; it may be damaged or cut short ({cause}).") from error

    def start(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def content(self) -> bytes:
        pieces: list[bytes] = []
        with self.open() as stream:
            while piece := stream.read(1 << 24):
                pieces.append(piece)
                check_in_memory(self.name, stream.unpacked)
        return b"".join(pieces)

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """For formats that are not read from front to back."""
        with self.open() as stream:
            yield stream.file if isinstance(stream.file, io.BufferedReader) else io.BytesIO(self.content())


class Stream:
    """A source's unpacked bytes, counted against the limits as they come."""

    def __init__(self, source: Source, stored: IO[bytes]) -> None:
        magic = stored.read(8)
        stored.seek(0)
        unpack = next((unpack for start, unpack in _PACKED.items() if magic.startswith(start)), None)
        self.source, self.stored, self.unpacked = source, stored, 0
        self.file: IO[bytes] = unpack(stored) if unpack else stored

    def read(self, size: int) -> bytes:
        data = self.file.read(size)
        self.unpacked += len(data)
        check_unpacked(self.source.name, self.unpacked, self.stored.tell())
        return data

    @property
    def share_read(self) -> float:
        return self.stored.tell() / max(self.source.size, 1)


def check_unpacked(name: str, unpacked: int, packed: int) -> None:
    if unpacked > limits.UNPACKED_BYTES:
        raise BadInput(f"{name} unpacks to more than {limits.UNPACKED_BYTES / 1e9:g} GB. Take it in several parts.")
    if unpacked > max(limits.SMALL_BYTES, limits.PACKING_RATIO * packed):
        raise BadInput(f"{name} unpacks to more than {limits.PACKING_RATIO} times its size, which is the limit.")


def check_in_memory(name: str, unpacked: int) -> None:
    if unpacked > limits.IN_MEMORY_BYTES:
        raise BadInput(f"{name} unpacks to more than {limits.IN_MEMORY_BYTES / 1e9:g} GB. Split it into smaller files.")


def find_sources(paths: Iterable[Path]) -> list[Source]:
    """Every file in these files, folders and zips, once. Hidden files and a Mac's or Excel's leavings are passed by."""
    found: dict[PurePosixPath, Source] = {}
    total = 0
    paths = list(dict.fromkeys(Path(path).resolve() if Path(path).is_dir() else Path(path) for path in paths))
    names = Counter(path.name for path in paths)
    for path in paths:
        name = f"{path.resolve().parent.name}/{path.name}" if names[path.name] > 1 else path.name
        for source in (member for file in _files(path, name, len(paths) == 1) for member in _members(file, depth=0)):
            if len(paths) == 1 and source.name != name:
                source = replace(source, root=without_packing(name))
            total += 0 if source.path in found else source.size
            found.setdefault(source.path, source)
            check_unpacked(name, total, total)
            if len(found) > limits.FILES:
                raise BadInput(f"There are more than {limits.FILES:,} files. Take them in several parts.")
    return list(found.values())


def loose_file(path: Path, name: str | None = None) -> Source:
    whole = PurePosixPath(path.parent.resolve().as_posix(), path.name)
    return Source(name or path.name, whole, path.stat().st_size, lambda: path.open("rb"))


def without_packing(name: str) -> str:
    return _PACKED_SUFFIX.sub("", name)


def _files(path: Path, called: str, alone: bool) -> Iterator[Source]:
    if not path.exists():
        raise BadInput(f"{path.name} does not exist.")
    if not path.is_dir():
        yield loose_file(path, called)
        return
    for name in _in_order(file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file()):
        yield loose_file(path / name, name if alone else f"{called}/{name}")


def _in_order(names: Iterable[str]) -> list[str]:
    shown = (name for name in names if not re.search(r"(^|/)(\.[^./]|~\$|__MACOSX/|Thumbs\.db$)", name))
    return sorted(shown, key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(20), name))


def _members(source: Source, depth: int) -> Iterator[Source]:
    if source.start(4) != b"PK\x03\x04":
        yield source
        return
    if depth >= limits.NESTING:
        raise BadInput(f"{source.name} lies more than {limits.NESTING} zips deep. Unpack it first.")
    with source.seekable() as file:
        archive = zipfile.ZipFile(file if isinstance(file, io.BytesIO) else file.name)
    entries = {entry.filename.replace("\\", "/"): entry for entry in archive.infolist() if not entry.is_dir()}
    check_unpacked(source.name, sum(entry.file_size for entry in entries.values()), source.size)
    if _WORKBOOK_PARTS & entries.keys():
        yield source
        return
    if any(entry.flag_bits & 1 for entry in entries.values()):
        raise BadInput(f"{source.name} is protected by a password. Unpack it first.")
    folder = source.path.with_name(without_packing(source.path.name) or source.path.name)
    for name in _in_order(entries):
        size, stored = entries[name].file_size, partial(archive.open, entries[name])
        path = folder.joinpath(*(part for part in name.split("/") if part != ".."))
        yield from _members(Source(f"{source.name}/{name}", path, size, stored), depth + 1)
