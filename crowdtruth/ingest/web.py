"""Takes in what is published on the web: articles, IIIF images, the Rijksmuseum's collection, and OAI-PMH videos."""

import tempfile
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urljoin
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from annotations.errors import BadInput
from crowdtruth.fetch import download, fetch, fetch_json
from crowdtruth.ingest import footage, pictures, text_files
from crowdtruth.ingest.passages import tidy
from crowdtruth.ingest.store import Store, digest, need

RIJKSMUSEUM = "https://data.rijksmuseum.nl/search/collection"
OPEN_IMAGES = "https://www.openbeelden.nl/feeds/oai/"
MOST_PAGES = 500
LARGEST_VIDEO_MB = 2048
PLAYABLE = (".mp4", ".webm", ".ogv", ".mov", ".mpg")
LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def add_articles(store: Store, urls: Sequence[str], **options: str) -> None:
    for done, url in enumerate(urls):
        store.progress(done / len(urls))
        with store.attempt(url):
            store.add(text_files.article(fetch(url), url, text_files.Options(**options)))


def add_iiif(store: Store, url: str, most: int) -> None:
    for done, (title, image) in enumerate(islice(_iiif(store, url, fetch_json(url), set()), most)):
        store.progress(done / most)
        with store.attempt(title):
            _add_picture(store, title, image)


def _iiif(store: Store, url: str, document: dict[str, Any], seen: set[str]) -> Iterator[tuple[str, str]]:
    """(title, address) of each picture of an image's info.json, a manifest or a collection, in version 2 or 3."""
    seen.add(url)
    if document.get("protocol") == "http://iiif.io/api/image":
        yield _id(document).rpartition("/")[2], _whole_image(document)
    elif _type(document) == "Collection":
        for member in (_id(each) for key in ("items", "manifests", "collections") for each in _all(document, key)):
            with store.attempt(member):
                if member not in seen and len(seen) < MOST_PAGES:
                    yield from _iiif(store, member, fetch_json(member), seen)
    elif _type(document) == "Manifest":
        for canvas in _all(document, "items") + _all(document, "sequences", "canvases"):
            title = ", ".join(filter(None, [_label(document.get("label")), _label(canvas.get("label"))]))
            for image in (_all(canvas, "items", "items", "body") + _all(canvas, "images", "resource"))[:1]:
                yield title or url, next(map(_whole_image, _all(image, "service")), _id(image))
    else:
        raise BadInput(f"{url} is not a IIIF manifest, collection or info.json.")


def _whole_image(service: dict[str, Any]) -> str:
    """The largest size is the one that every IIIF server must offer; version 3 renamed it."""
    third = _type(service) == "ImageService3" or "/image/3/" in str(service.get("@context"))
    return f"{_id(service).rstrip('/')}/full/{'max' if third else 'full'}/0/default.jpg"


def add_rijksmuseum(store: Store, most: int, **search: str) -> None:
    query = {name: value for name, value in search.items() if value} | {"imageAvailable": "true"}
    for done, found in enumerate(islice(_search_results(f"{RIJKSMUSEUM}?{urlencode(query)}"), most)):
        store.progress(done / most)
        with store.attempt(found):
            # In Linked Art an object shows a visual item, which a digital object shows, which has an address.
            record = artwork = fetch_json(found)
            for link in ("shows", "digitally_shown_by"):
                record = fetch_json(_first_id(record, link))
            names = [each.get("content") for each in _all(artwork, "identified_by") if _type(each) == "Name"]
            _add_picture(store, _label(names) or found, _first_id(record, "access_point"), record=found)


def _search_results(url: str) -> Iterator[str]:
    for _ in range(MOST_PAGES):
        page = fetch_json(url)
        yield from map(_id, _all(page, "orderedItems"))
        if not (url := next(map(_id, _all(page, "next")), "")):
            return


def _add_picture(store: Store, title: str, url: str, **features: str) -> None:
    data = fetch(url, pictures.LARGEST_FILE / 2**20, seconds=300)
    if not store.has(digest(data)):
        item = pictures.read_picture(data, title, source=url, **features)
        item.content["title"] = title
        store.add([item])


def add_oai(store: Store, url: str, most: int, prefix: str, collection: str, words: str, scene_change: float) -> None:
    need("av", "video")
    query = {"metadataPrefix": prefix} | ({"set": collection} if collection else {})
    records = (each for each in _records(url, query) if words.casefold() in " ".join(each.itertext()).casefold())
    for done, record in enumerate(islice(records, most)):
        store.progress(done / most)
        title = _field(record, "title") or "Untitled"
        with store.attempt(title), tempfile.TemporaryDirectory() as folder:
            given = [
                tidy(each.text or "") for name in ("medium", "format", "identifier") for each in _named(record, name)
            ]
            playable = [each for ending in PLAYABLE for each in given if each.lower().endswith(ending)]
            if not playable:
                raise BadInput("Its record names no video file.")
            with (path := Path(folder, "video")).open("wb") as out:
                download(source := urljoin(url, playable[0]), out, LARGEST_VIDEO_MB, seconds=1800)
            description = max(_field(record, "abstract"), _field(record, "description"), key=len)
            about = {name: _field(record, name) for name in ("date", "license", "attributionName")}
            footage.add_video(store, path, title, scene_change, description, titled=True, source=source, **about)


def _records(url: str, query: dict[str, str]) -> Iterator[Element]:
    """The metadata of each record that has not been deleted."""
    for _ in range(MOST_PAGES):
        try:
            page = ElementTree.fromstring(
                fetch(f"{url}{'&' if '?' in url else '?'}verb=ListRecords&{urlencode(query)}")
            )
        except ParseError, DefusedXmlException:
            raise BadInput(f"{url} did not answer as an OAI-PMH repository.") from None
        for error in page.findall("{*}error"):
            if error.get("code") != "noRecordsMatch":
                raise BadInput(f"The repository answered {error.get('code')}: {tidy(error.text or '')[:200]}")
        yield from _named(page, "metadata")
        # A resumption token stands for all the other arguments, and may not be sent with them.
        if not (query := {"resumptionToken": _field(page, "resumptionToken")})["resumptionToken"]:
            return


def _named(element: Element, name: str) -> list[Element]:
    return element.findall(f".//{{*}}{name}")


def _field(record: Element, name: str) -> str:
    """In English if the record has it, since the tagger reads English."""
    filled = [each for each in _named(record, name) if tidy(each.text or "")]
    return tidy(min(filled, key=lambda each: each.get(LANGUAGE) != "en").text or "") if filled else ""


def _all(node: dict[str, Any], *path: str) -> list[dict[str, Any]]:
    """The objects at the end of this path of keys. JSON-LD may give one or a list at each step."""
    nodes = [node]
    for key in path:
        values = [each.get(key) for each in nodes]
        nodes = [
            one for value in values for one in (value if isinstance(value, list) else [value]) if isinstance(one, dict)
        ]
    return nodes


def _first_id(record: dict[str, Any], link: str) -> str:
    if not (linked := _all(record, link)):
        raise BadInput("Its record leads to no picture.")
    return _id(linked[0])


def _id(node: dict[str, Any]) -> str:
    return tidy(str(node.get("id") or node.get("@id") or ""))


def _type(node: dict[str, Any]) -> str:
    return str(node.get("type") or node.get("@type")).removeprefix("sc:")


def _label(label: Any) -> str:
    while isinstance(label, dict | list) and label:
        label = label[0] if isinstance(label, list) else label.get("en") or label.get("@value") or [*label.values()]
    return tidy(label) if isinstance(label, str) else ""
