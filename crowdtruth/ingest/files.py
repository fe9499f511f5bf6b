"""Takes in files, folders and zips of any medium, each by its name's ending."""

import tempfile
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from annotations.errors import BadInput
from annotations.tabular import Source, find_sources
from crowdtruth.ingest import footage, pictures, text_files
from crowdtruth.ingest.store import Store, digest
from crowdtruth.ingest.text_files import ending_of

TEXT_READERS = {
    **dict.fromkeys([".txt", ".text", ".md"], text_files.read_plain),
    **dict.fromkeys(text_files.TABLES, text_files.read_rows),
    **dict.fromkeys([".jsonl", ".ndjson"], text_files.read_json_lines),
    ".json": text_files.read_json,
    **dict.fromkeys([".html", ".htm"], text_files.read_html),
}
PICTURES = {".jpg", ".jpeg", ".png", ".webp", ".gif", ".tif", ".tiff", ".bmp", ".avif"}
VIDEOS = {".mp4", ".m4v", ".mov", ".webm", ".mkv", ".ogv", ".avi", ".mpg", ".mpeg", ".wmv", ".flv"}
COMPANIONS = {".txt": "description", ".srt": "transcript", ".vtt": "transcript"}
"""A file of a video's name with one of these endings is not a text of its own."""


def add_files(store: Store, paths: Sequence[Path], options: text_files.Options, scene_change: float) -> None:
    sources = find_sources(paths)
    told: dict[PurePosixPath, dict[str, Source]] = {_stem(each): {} for each in sources if ending_of(each) in VIDEOS}
    own = []
    for source in sources:
        if ending_of(source) in COMPANIONS and _stem(source) in told:
            told[_stem(source)][COMPANIONS[ending_of(source)]] = source
        else:
            own.append(source)
    for done, source in enumerate(own):
        store.progress(done / len(own))
        with store.attempt(source.name):
            if ending_of(source) in VIDEOS:
                _add_video(store, source, told[_stem(source)], scene_change)
            else:
                _add(store, source, options)


def _add(store: Store, source: Source, options: text_files.Options) -> None:
    ending = ending_of(source)
    if ending in TEXT_READERS:
        failures = store.failures
        if (
            not store.add(TEXT_READERS[ending](source, options, store), source=source.name)
            and store.failures == failures
        ):
            raise BadInput("It holds no text.")
    elif ending in PICTURES:
        data = source.start(pictures.LARGEST_FILE + 1)
        if not store.has(digest(data)):
            store.add([pictures.read_picture(data, source.path.stem)], source=source.name)
    elif ending == ".svg":
        raise BadInput("SVG can carry scripts, so it is not taken. Save it as PNG.")
    else:
        raise BadInput(f"Files ending in “{ending}” are not taken. Give text, tables, web pages, pictures or videos.")


def _add_video(store: Store, source: Source, companions: dict[str, Source], scene_change: float) -> None:
    joins = {"description": " ".join, "transcript": footage.spoken}
    texts = {form: joins[form](text_files.lines(each)) for form, each in companions.items()}
    with tempfile.TemporaryDirectory() as folder:
        with source.open() as stream, (path := Path(folder, "video")).open("wb") as copy:
            copy.writelines(iter(lambda: stream.read(2**20), b""))
        footage.add_video(store, path, source.path.stem, scene_change, titled=False, **texts, source=source.name)


def _stem(source: Source) -> PurePosixPath:
    return source.path.with_suffix("")
