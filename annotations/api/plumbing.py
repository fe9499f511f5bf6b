"""JSON in and out, filters, paging, and errors as one sentence."""

import gzip
from collections.abc import Iterator, Mapping
from typing import IO, Any

import orjson
from django.conf import settings
from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.db.models import Field
from django_filters.rest_framework import DjangoFilterBackend, FilterSet
from rest_framework import exceptions, pagination, parsers, renderers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.encoders import JSONEncoder

from annotations.errors import Refusal
from annotations.selection import Whole

_fallback = JSONEncoder().default


def to_json(data: Any) -> bytes:
    """Arrays become lists, and NaN becomes null."""
    return orjson.dumps(data, _fallback, orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS | orjson.OPT_UTC_Z)


class JSONRenderer(renderers.JSONRenderer):
    def render(self, data: Any, *args: Any, **kwargs: Any) -> bytes:
        return b"" if data is None else to_json(data)


class JSONParser(parsers.JSONParser):
    def parse(self, stream: IO[bytes], *args: Any, **kwargs: Any) -> Any:
        body = stream.read(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)
        if len(body) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            raise RequestDataTooBig(f"A JSON body may have at most {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes.")
        try:
            return orjson.loads(body)
        except orjson.JSONDecodeError as error:
            raise exceptions.ParseError(f"The body is not valid JSON: {error}.") from error


def compressed(request: Request, data: Any) -> Response:
    """A reply with a week of readings, which someone is waiting for. Django's own gzip takes three times as long."""

    def compress(rendered: Any) -> None:
        rendered.content, rendered["Content-Encoding"] = gzip.compress(rendered.content, compresslevel=1), "gzip"

    response = Response(data, headers={"Vary": "Accept-Encoding"})
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        response.add_post_render_callback(compress)
    return response


class Filters(FilterSet):
    """An id is a plain number. Looking it up first would tell whether another project has it."""

    @classmethod
    def filter_for_lookup(cls, field: Field, lookup_type: str) -> tuple[type, dict[str, Any]]:
        return (Whole, {}) if field.is_relation else super().filter_for_lookup(field, lookup_type)


class FilterBackend(DjangoFilterBackend):
    filterset_base = Filters


class Pagination(pagination.PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 5000


def explain_error(error: Exception, context: dict[str, Any]) -> Response | None:
    """Every error is `{"detail": sentence}`. Invalid input adds `fields`, a sentence per field."""
    from rest_framework.views import exception_handler  # That module reads this one's classes from the settings.

    if isinstance(error, Refusal):
        return Response({"detail": str(error)}, status=error.status, headers=error.headers)
    if isinstance(error, SuspiciousOperation):
        return Response({"detail": str(error)}, status=400)
    if isinstance(error, exceptions.ValidationError):
        fields = dict(_flatten(error.detail, ""))
        detail = " ".join(f"{name}: {message}" if name else message for name, message in list(fields.items())[:10])
        return Response({"detail": detail, "fields": fields}, status=400)
    return exception_handler(error, context)


def _flatten(errors: Any, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(errors, list) and errors and all(isinstance(each, str) for each in errors):
        yield path, " ".join(errors)
    elif isinstance(errors, Mapping | list):
        for name, inner in errors.items() if isinstance(errors, Mapping) else enumerate(errors):
            yield from _flatten(inner, path if name == "non_field_errors" else f"{path}.{name}".lstrip("."))
    else:
        yield path, str(errors)
