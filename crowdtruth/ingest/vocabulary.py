"""A user's list of terms: reading it, and finding its terms in a text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

import pyarrow as pa

from annotations.errors import BadInput
from annotations.tabular import Source, open_tables
from annotations.tabular.table import Rows
from crowdtruth.ingest.text_files import TABLES, ending_of, key, lines

TERM_COLUMNS = ("term", "terms", "word", "words", "label", "name", "str")
_MARKS = "".join(each for each in map(chr, range(0x300, 0x3000)) if unicodedata.category(each)[0] == "M")
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W{_UNSPACED}]|[{_MARKS}])+")
"""A word keeps its accents and vowel signs. Chinese and Japanese have no spaces, so each character is one."""


class Vocabulary:
    """Matches whole words in any letter case, the longest term first. Its size does not slow it down."""

    def __init__(self, terms: Iterable[str]) -> None:
        self._terms = {tuple(map(_folded, _WORD.findall(term))) for term in terms} - {()}
        self._starts = {term[0] for term in self._terms}
        self._longest = max(map(len, self._terms), default=0)

    def __len__(self) -> int:
        return len(self._terms)

    def places(self, text: str) -> list[tuple[int, int]]:
        words = list(_WORD.finditer(text))
        keys, found, at = [_folded(word.group()) for word in words], [], 0
        while at < len(words):
            sizes = range(min(self._longest, len(words) - at), 0, -1) if keys[at] in self._starts else ()
            size = next((size for size in sizes if tuple(keys[at : at + size]) in self._terms), 0)
            found += [(words[at].start(), words[at + size - 1].end())] if size else []
            at += size or 1
        return found


def typed_terms(typed: Iterable[str]) -> Iterator[str]:
    """One a line. Where columns were pasted from a spreadsheet, the first holds the term."""
    return (line.strip().partition("\t")[0] for line in typed)


def read_terms(source: Source) -> Iterator[str]:
    if ending_of(source) not in TABLES:
        yield from typed_terms(lines(source))
        return
    for table in open_tables(source, _find_header):
        names = [key(name) for name in table.header]
        filled = [at for at in range(len(names)) if any(row[at] for row in table.sample)]
        at = next((names.index(name) for name in TERM_COLUMNS if name in names), None)
        if at is None and len(filled) > 1:
            raise BadInput(f"{table.name} has several columns. Put the header “term” above the one with the terms.")
        for column in filled if at is None else [at]:
            for batch in table.batches({column: pa.string()}):
                yield from filter(None, batch.columns[column].to_pylist())


def _find_header(rows: Rows) -> tuple[list[str], int]:
    at = next((at for at, row in enumerate(rows[:10]) if set(TERM_COLUMNS) & set(map(key, row))), None)
    return ([], 0) if at is None else (rows[at], at + 1)


def _folded(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold()
