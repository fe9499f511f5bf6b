"""Text as units: splitting it, and what the filters need to know of it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import sentencex

from annotations.errors import BadInput
from crowdtruth.ingest.store import Item

SPLITS = {
    "sentences": "Into sentences",
    "paragraphs": "Into paragraphs",
    "lines": "One unit a line",
    "none": "Keep each text whole",
}
LONGEST_TEXT = 200_000
LONG_PARAGRAPH = 2000
"""Past this length a paragraph ends at the next line that ends a sentence, so a file without blank lines streams."""

_LIST = re.compile(r"(?:,\s*[^\s,]+(?:\s[^\s,]+){0,2}\s*){2,},|,\s*[^\s,]+(?:\s[^\s,]+){0,2},?\s(?:and|or)\s")
_ENDS_SENTENCE = re.compile(r"[.!?。؟][\"'”’)\]]*$")


def text_item(
    text: str,
    form: str = "sentence",
    name: str = "",
    highlights: Sequence[Mapping[str, Any]] = (),
    fields: Mapping[str, str] | None = None,
    **more: Any,
) -> Item:
    if len(text) > LONGEST_TEXT:
        raise BadInput(f"A text has {len(text):,} characters; the limit is {LONGEST_TEXT:,}. Split it.")
    content: dict[str, Any] = {"text": text}
    content |= {"highlights": sorted(highlights, key=lambda each: each["name"])} if highlights else {}
    content |= {"fields": dict(fields)} if fields else {}
    features = {"words": len(text.split()), "list": bool(_LIST.search(text)), "semicolon": ";" in text}
    return Item("text", form, name or _opening(text), content, len(text), features | more.pop("features", {}), **more)


def highlight(name: str, start: int, end: int) -> dict[str, Any]:
    return {"name": name, "start": start, "end": end}


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).replace("\0", "").split())


def paragraphs(lines: Iterable[str]) -> Iterator[str]:
    """Lines that were wrapped are joined again. A blank line ends a paragraph."""
    held: list[str] = []
    size = 0
    for line in map(tidy, lines):
        if line:
            held.append(line)
            size += len(line)
        if held and (not line or size > 20 * LONG_PARAGRAPH or (size > LONG_PARAGRAPH and _ENDS_SENTENCE.search(line))):
            yield " ".join(held)
            held, size = [], 0
    if held:
        yield " ".join(held)


def split(lines: Iterable[str], how: str, language: str = "en") -> Iterator[Item]:
    """A paragraph of several sentences becomes their parent."""
    if how == "lines":
        yield from (text_item(line) for line in map(tidy, lines) if line)
    elif how == "none":
        whole = "\n\n".join(paragraphs(lines))
        yield from [text_item(whole, "document")] if whole else []
    else:
        for paragraph in paragraphs(lines):
            sentences = [] if how == "paragraphs" else sentences_of(paragraph, language)
            if len(sentences) == 1 or len(paragraph) > LONGEST_TEXT:
                yield from sentences or [text_item(paragraph)]
            else:
                yield text_item(paragraph, "paragraph", children=sentences)


def sentences_of(text: str, language: str = "en") -> list[Item]:
    return [text_item(sentence) for sentence in map(tidy, sentencex.segment(language, text)) if sentence]


def document(text: str, how: str, language: str, name: str = "", form: str = "document", **features: Any) -> list[Item]:
    """A text with its parts as children or, if it has just one, that part."""
    parts = list(split(text.splitlines(), how, language))
    if len(parts) > 1 or (parts and form != "document"):
        whole = "\n\n".join(paragraphs(text.splitlines()))
        parts = [text_item(whole, form, children=[] if how == "none" else parts)]
    for part in parts:
        part.name = name or part.name
        part.features |= {key: value for key, value in features.items() if value}
    return parts


def _opening(text: str) -> str:
    return tidy(text[:79]) + "…" if len(text) > 80 else tidy(text)
