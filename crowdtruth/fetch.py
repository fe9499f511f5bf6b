"""HTTP for addresses that users give. It reaches public hosts only, and is limited in size and time."""

import io
import ipaddress
import socket
import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import IO, Any

import orjson
import urllib3
from django.conf import settings
from urllib3.connection import HTTPConnection, HTTPSConnection

from annotations.errors import BadInput

MEGABYTE = 2**20
SILENCE_SECONDS = 20
REDIRECTS = 5
NAT64 = ipaddress.ip_network("64:ff9b::/96")


class Unanswered(BadInput):
    """The host answered with an error."""

    def __init__(self, url: str, status: int, body: bytes) -> None:
        super().__init__(f"{url} answered {status}.")
        self.code, self.body = status, body


def is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address):  # These carry an IPv4 address inside.
        inner = ipaddress.ip_address(int(address) % 2**32) if address in NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or inner or address
    allowed = any(address in ipaddress.ip_network(network) for network in settings.FETCH_ALLOWED_NETWORKS)
    return allowed or (address.is_global and not address.is_multicast and not address.is_reserved)


def download(
    url: str, out: IO[bytes], megabytes: float, seconds: float = 60, method: str = "GET", **request: Any
) -> None:
    sockets: list[socket.socket] = []
    overdue = threading.Event()

    def hang_up() -> None:
        overdue.set()
        for each in sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    # A timeout per read would let a host that sends a byte now and then hold the task for ever.
    deadline = threading.Timer(seconds, hang_up)
    deadline.start()
    try:
        with _pools(sockets) as pools:
            _copy(url, pools.request(method, url, preload_content=False, **request), out, megabytes)
    except (urllib3.exceptions.HTTPError, UnicodeError) as error:
        if not overdue.is_set():
            raise BadInput(f"{url} could not be fetched: {_reason(error)}.") from error
    finally:
        deadline.cancel()
        for each in sockets:
            each.close()
    if overdue.is_set():
        raise BadInput(f"{url} took more than {seconds:g} seconds.")


def fetch(url: str, megabytes: float = 20, **request: Any) -> bytes:
    out = io.BytesIO()
    download(url, out, megabytes, **request)
    return out.getvalue()


def fetch_json(url: str, headers: Mapping[str, str] | None = None, **request: Any) -> dict[str, Any]:
    body = fetch(url, headers={"Accept": "application/ld+json, application/json", **(headers or {})}, **request)
    with suppress(orjson.JSONDecodeError):
        if isinstance(document := orjson.loads(body), dict):
            return document
    raise BadInput(f"{url} did not answer with a JSON object.")


def _copy(url: str, response: urllib3.BaseHTTPResponse, out: IO[bytes], megabytes: float) -> None:
    if response.status >= 300:
        raise Unanswered(url, response.status, response.read(2000))
    size = 0
    for chunk in response.stream(2**16):
        size += len(chunk)
        if max(size, getattr(response, "length_remaining", 0) or 0) > megabytes * MEGABYTE:
            raise BadInput(f"{url} is larger than {megabytes:g} MB.")
        out.write(chunk)


def _pools(sockets: list[socket.socket]) -> urllib3.PoolManager:
    """Every connection, a redirect's too, goes to the very address that was checked, so no name can change between."""

    def connect(connection: HTTPConnection) -> socket.socket:
        try:
            found = socket.getaddrinfo(connection.host.strip("[]"), connection.port, type=socket.SOCK_STREAM)
        except socket.gaierror:
            raise BadInput(f"There is no host named {connection.host}.") from None
        addresses = [str(each[4][0]) for each in found]
        if not all(map(is_public, addresses)):
            raise BadInput(f"{connection.host} is not a public address, so it is not fetched.")
        for address in addresses:
            with suppress(OSError):
                opened = socket.create_connection((address, connection.port), SILENCE_SECONDS)
                sockets.append(opened.dup())  # TLS takes the original over.
                return opened
        raise BadInput(f"{connection.host} does not answer.")

    retries = urllib3.Retry(total=None, connect=0, read=0, other=0, status=0, redirect=REDIRECTS)
    pools = urllib3.PoolManager(retries=retries.new(respect_retry_after_header=False), timeout=SILENCE_SECONDS)
    plain, secure = (type(base.__name__, (base,), {"_new_conn": connect}) for base in (HTTPConnection, HTTPSConnection))
    pools.pool_classes_by_scheme = {
        "http": type("Pool", (urllib3.HTTPConnectionPool,), {"ConnectionCls": plain}),
        "https": type("Pool", (urllib3.HTTPSConnectionPool,), {"ConnectionCls": secure}),
    }
    return pools


def _reason(error: Exception) -> str:
    return str(getattr(error, "reason", None) or error)[:200]
