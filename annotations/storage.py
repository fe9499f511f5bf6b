"""Stored files: uploads, pictures, videos and exports. They live in the data folder, or in an S3 bucket."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

from django.conf import settings
from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.http import content_disposition_header
from rest_framework.request import Request
from whitenoise.middleware import WhiteNoiseMiddleware
from whitenoise.responders import StaticFile

GONE = "That file is no longer on the server."


def names(folder: str) -> list[str]:
    """Of all files under the folder, at any depth."""
    if settings.S3_BUCKET:
        return [each.key for each in _objects(folder)]
    root = Path(default_storage.path(""))
    return [path.relative_to(root).as_posix() for path in (root / folder).rglob("*") if path.is_file()]


def delete_folder(folder: str) -> None:
    if settings.S3_BUCKET:
        _objects(folder).delete()
    else:
        shutil.rmtree(default_storage.path(folder), ignore_errors=True)


@contextmanager
def local_folder(folder: str) -> Iterator[Path]:
    """For readers that need paths. Files in a bucket are copied to this machine for the length of the block."""
    with _local(names(folder) if settings.S3_BUCKET else []) as root:
        yield root / folder


@contextmanager
def local_file(name: str) -> Iterator[Path]:
    with _local([name]) as root:
        yield root / name


def serve(request: Request, name: str, headers: Mapping[str, str]) -> HttpResponseBase:
    """The file, or the range of it that was asked for, as seeking in a video needs. It never runs as a page."""
    headers = {"Accept-Ranges": "bytes", "Content-Security-Policy": "sandbox; default-src 'none'", **headers}
    if settings.S3_BUCKET:
        return _relay(name, request.headers.get("Range"), headers)
    if not default_storage.exists(name):
        raise Http404(GONE)
    return WhiteNoiseMiddleware.serve(StaticFile(default_storage.path(name), list(headers.items())), request)


def download(request: Request, name: str) -> HttpResponseBase:
    disposition = content_disposition_header(True, name.rpartition("/")[2]) or ""
    headers = {"Content-Type": "application/octet-stream", "Content-Disposition": disposition}
    return serve(request, name, headers | {"Cache-Control": "private, no-cache"})


def _bucket() -> Any:
    return cast(Any, default_storage).bucket


def _objects(folder: str) -> Any:
    return _bucket().objects.filter(Prefix=f"{folder}/")


@contextmanager
def _local(needed: list[str]) -> Iterator[Path]:
    if not settings.S3_BUCKET:
        yield Path(default_storage.path(""))
        return
    with TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as root:
        for name in needed:
            Path(root, name).parent.mkdir(parents=True, exist_ok=True)
            with _missing_as(FileNotFoundError(name)):
                _bucket().download_file(name, str(Path(root, name)))
        yield Path(root)


@contextmanager
def _missing_as(missing: Exception) -> Iterator[None]:
    from botocore.exceptions import ClientError

    try:
        yield
    except ClientError as error:
        if error.response["ResponseMetadata"]["HTTPStatusCode"] == 404:
            raise missing from error
        raise


def _relay(name: str, wanted: str | None, headers: Mapping[str, str]) -> HttpResponseBase:
    """Through this server, so that the bucket stays private and a ban ends access at once."""
    from botocore.exceptions import ClientError

    try:
        with _missing_as(Http404(GONE)):
            found = _bucket().Object(name).get(**{"Range": wanted} if wanted else {})
    except ClientError as error:
        if error.response["Error"]["Code"] == "InvalidRange":
            return HttpResponse(status=416)
        raise
    response = FileResponse(found["Body"])
    for header, value in {**headers, "Content-Length": found["ContentLength"]}.items():
        response[header] = value
    if "ContentRange" in found:
        response.status_code, response["Content-Range"] = 206, found["ContentRange"]
    return response
