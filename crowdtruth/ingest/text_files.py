"""Reads plain text, tables, JSON Lines and HTML articles."""

import codecs
import json
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

import pyarrow as pa

from annotations.errors import BadInput
from annotations.tabular import Source, open_tables
from annotations.tabular.sources import without_packing
from annotations.tabular.table import Rows, first_full_row
from annotations.tabular.text import HEAD_BYTES, decode, encoding_of
from crowdtruth.ingest import passages
from crowdtruth.ingest.store import Item, Store

TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".parquet")
TEXT_COLUMNS = ("sentence", "text", "body", "content", "article", "description")
NAME_COLUMNS = ("id", "sent_id", "sentence_id", "unit", "name", "title")
HIGHLIGHTS = {"term1": "b1", "term2": "b2", "event": "event_start"}
"""Columns whose words are highlighted, each with the column that may say where they start."""
LARGEST_PAGE = 20 * 2**20
LONGEST_LINE = 50 * 2**20


@dataclass(frozen=True)
class Options:
    split: str = "sentences"
    language: str = "en"
    column: str = ""


def read_plain(source: Source, options: Options, store: Store) -> Iterator[Item]:
    return passages.split(lines(source), options.split, options.language)


def read_html(source: Source, options: Options, store: Store) -> Iterator[Item]:
    if len(page := source.start(LARGEST_PAGE + 1)) > LARGEST_PAGE:
        raise BadInput(f"A web page may have at most {LARGEST_PAGE // 2**20} MB.")
    yield from article(page, source.name, options)


def article(page: bytes, where: str, options: Options) -> list[Item]:
    """Only the body's words are kept: no tag of the page is ever stored or shown."""
    import trafilatura

    found = trafilatura.bare_extraction(decode(page), with_metadata=True, include_comments=False, include_tables=False)
    if not isinstance(found, trafilatura.settings.Document) or not found.text:
        raise BadInput("No article text was found in this page.")
    text, title = found.text.replace("\n", "\n\n"), passages.tidy(found.title or where)
    return passages.document(text, options.split, options.language, title, "article", date=found.date, source=where)


def read_json_lines(source: Source, options: Options, store: Store) -> Iterator[Item]:
    for number, line in enumerate(lines(source), 1):
        with store.attempt(f"{source.name}, line {number}"):
            yield from _records(_json(line), options)


def read_json(source: Source, options: Options, store: Store) -> Iterator[Item]:
    """One list of objects. JSON Lines under this name is read too."""
    try:
        rows = _json(decode(source.content()).removeprefix("\ufeff"))
    except BadInput:
        yield from read_json_lines(source, options, store)
        return
    for number, row in enumerate(rows if isinstance(rows, list) else [rows], 1):
        with store.attempt(f"{source.name}, item {number}"):
            yield from _records(row, options)


def _json(text: str) -> Any:
    """By the standard library, which takes the NaN that Python and pandas write for a missing value."""
    try:
        return json.loads(text.strip() or "[]", parse_constant=lambda name: None)
    except ValueError, RecursionError:
        raise BadInput("This is not JSON. Write one object a line, or one list of objects.") from None


def _records(value: Any, options: Options) -> Iterator[Item]:
    for each in value if isinstance(value, list) else [value]:
        row = each if isinstance(each, dict) else {options.column or "text": each}
        plain = {name: cell for name, cell in row.items() if not isinstance(cell, dict | list)}
        # JSON can spell half of a surrogate pair, which no database stores.
        cells = {
            key(name): "" if cell is None else str(cell).encode(errors="replace").decode()
            for name, cell in plain.items()
        }
        yield from _row(cells, _text_column(list(cells), options), options) if row else ()


def read_rows(source: Source, options: Options, store: Store) -> Iterator[Item]:
    def find_header(rows: Rows) -> tuple[list[str], int]:
        wanted = {key(options.column)} if options.column else set(TEXT_COLUMNS)
        at = next((at for at, row in enumerate(rows) if wanted & set(map(key, row))), None)
        return first_full_row(rows) if at is None else (rows[at], at + 1)

    for table in open_tables(source, find_header):
        names = [key(name) for name in table.header]
        column, number = _text_column(names, options), 0
        used = {column, "relation", "date", *NAME_COLUMNS, *HIGHLIGHTS, *HIGHLIGHTS.values()}
        for batch in table.batches({at: pa.string() for at, name in enumerate(names) if name in used}):
            for row in pa.table({names[at]: cells for at, cells in batch.columns.items()}).to_pylist():
                number += 1
                with store.attempt(f"{table.name}, row {number}"):
                    yield from _row(row, column, options)


def lines(source: Source) -> Iterator[str]:
    start = source.start(HEAD_BYTES)
    encoding = encoding_of(start.rstrip(bytes(range(128, 256))) if len(start) == HEAD_BYTES else start)
    decoder, rest = codecs.getincrementaldecoder(encoding)(errors="replace"), ""
    if "\0" in start.decode(encoding, errors="replace")[:2000]:
        raise BadInput("This is not a text file.")
    with source.open() as stream:
        while block := stream.read(2**20):
            # A carriage return at the very end may be half of a line break, so it waits for the next block.
            *whole, rest = re.split(r"\r\n|\n|\r(?=.)", rest + decoder.decode(block).replace("\ufeff", ""))
            yield from whole
            if len(rest) > LONGEST_LINE:
                raise BadInput(f"A line has more than {LONGEST_LINE // 2**20} million characters.")
    yield rest + decoder.decode(b"", final=True)


def ending_of(source: Source) -> str:
    return PurePosixPath(without_packing(source.path.name)).suffix.lower()


def key(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().casefold())


def _text_column(names: list[str], options: Options) -> str:
    wanted = [key(options.column)] if options.column else [*TEXT_COLUMNS, *(names if len(names) == 1 else [])]
    if column := next((name for name in wanted if name in names), None):
        return column
    raise BadInput(f"Which column holds the text? Give one of these as the text column: {', '.join(names[:30])}.")


def _row(row: Mapping[str, Any], column: str, options: Options) -> list[Item]:
    text = unicodedata.normalize("NFC", row[column] or "").replace("\0", "")
    name = passages.tidy(next((row[each] for each in NAME_COLUMNS if each != column and row.get(each)), ""))
    given = {each: passages.tidy(row.get(each) or "") for each in HIGHLIGHTS}
    marked = [_locate(text, each, words, row.get(HIGHLIGHTS[each])) for each, words in given.items() if words]
    if not marked:
        return passages.document(text, options.split, options.language, name, date=passages.tidy(row.get("date") or ""))
    fields = {"relation": passages.tidy(row["relation"])} if row.get("relation") else {}
    return [passages.text_item(text, "highlighted", name, marked, fields)]


def _locate(text: str, name: str, words: str, near: str | None) -> dict[str, Any]:
    """Of several places, the nearest to the given offset; else the first that is whole words, as typed if possible."""
    exact = r"\s+".join(map(re.escape, words.split()))
    any_punctuation = r"\W+".join(re.findall(r"\w+", words)) or exact
    patterns = (rf"(?<!\w){exact}(?!\w)", rf"\b{any_punctuation}\b", exact)
    places = next(filter(None, (list(re.finditer(pattern, text, re.I)) for pattern in patterns)), None)
    if not places:
        raise BadInput(f"Its {name}, “{words[:60]}”, does not occur in its text.")
    if near and (offset := re.fullmatch(r"(\d{1,9})(?:[.,]0+)?", near.strip())):
        return passages.highlight(name, *min(places, key=lambda place: abs(place.start() - int(offset[1]))).span())
    return passages.highlight(name, *min(places, key=lambda place: place.group() != words).span())
