"""A video as a family of units: its segments, their keyframes, and its description and transcript."""

import hashlib
import html
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.core.files import File

from annotations.models import Unit
from crowdtruth.ingest import language, passages
from crowdtruth.ingest.pictures import picture_item
from crowdtruth.ingest.store import Item, MissingExtra, Store, digest, need

SCENE_CHANGE = 0.5


def add_video(
    store: Store,
    path: Path,
    title: str,
    scene_change: float,
    description: str = "",
    transcript: str = "",
    *,
    titled: bool,
    **features: Any,
) -> None:
    """Annotators see the title only if it is `titled`: a mere file name may give the answer away."""
    need("av", "video")
    from crowdtruth.ingest import videos

    with path.open("rb") as file:
        hash = hashlib.file_digest(file, "sha256").hexdigest()[:32]
    if store.has(hash):
        return
    cuts, description = videos.cuts(path), passages.tidy(description)
    about = {name: text for name, text in {"title": title * titled, "description": description}.items() if text}
    texts = {"description": description, "transcript": passages.tidy(transcript)}
    told = [passages.text_item(text, form, f"{title}: {form}") for form, text in texts.items() if text]
    with tempfile.TemporaryDirectory() as folder, ExitStack() as files:
        segments = []
        for number, (start, end) in enumerate(cuts):
            videos.write_segment(path, start, end, target := Path(folder, f"{number}.mp4"))
            name = title if len(cuts) == 1 else f"{title}, part {number + 1} of {len(cuts)}"
            segment = _video_item("segment", name, about, end - start, digest(f"{hash} {number}".encode()))
            segment.features, segment.file = (
                {"start": round(start - cuts[0][0], 2)},
                File(files.enter_context(target.open("rb"))),
            )
            segment.children = list(keyframes(target, name, scene_change))
            segments.append(segment)
        whole = _video_item("video", title, about, cuts[-1][1] - cuts[0][0], hash)
        whole.features, whole.children = features, [*segments, *told]
        ids = store.add([whole])
    try:
        store.add(
            language.entities(list(Unit.objects.filter(pk__in=[ids[text.hash] for text in told]))) if told else []
        )
    except MissingExtra as missing:
        store.notes += [note] if (note := f"Named entities were not extracted. {missing}") not in store.notes else []


def keyframes(path: Path, name: str, threshold: float, parent: int | None = None) -> Iterator[Item]:
    need("av", "video")
    from crowdtruth.ingest import videos

    for second, picture in videos.keyframes(path, threshold):
        item = picture_item(picture, f"{name} at {second:.1f} s", "keyframe", digest(picture.tobytes()), second=second)
        item.parent = parent
        yield item


def spoken(subtitles: Iterable[str]) -> str:
    """The words of a SubRip or WebVTT file: in each block, the lines after its times."""
    said, in_cue = [], False
    for line in map(str.strip, subtitles):
        if in_cue and line:
            said.append(html.unescape(re.sub(r"<[^<>]*>", "", line)))
        else:
            in_cue = "-->" in line
    return " ".join(said)


def _video_item(form: str, name: str, about: dict[str, str], seconds: float, hash: str) -> Item:
    tenths = max(round(10 * seconds), 1)
    return Item("video", form, name, about | {"seconds": tenths / 10}, tenths, hash=hash)
